import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { spelledAs } from '@/core/access/team-name';
import type { ImportLabels } from '@/core/importers/report';
import { storableLabel } from '@/core/storage/label';
import { authorize } from '@/services/access/authorize';
import { startDatabase } from '@/services/system/database';
import type { Destination } from './destination';
import { recallFiles, rememberFiles } from './imported-files';
import { settleImport } from './settle-import';
import { relateSpans } from './trace-spans';

export function databaseDestination(actor: Actor, labels: ImportLabels = {}): Destination {
  const team = labels.team || actor.team;
  authorize(actor, 'ingest', spelledAs(team, Object.keys(actor.roles)));
  // The same file under other labels may give other captures.
  const scope = JSON.stringify([actor.team, labels.team, labels.project]);
  return {
    async store(records) {
      // Loaded late: an import of unchanged files needs neither the dialects nor the price table.
      const { storeCaptures } = await import('@/services/captures/store-captures');
      const outcomes = await storeCaptures(actor, records, labels);
      return {
        imported: outcomes.filter(({ status }) => status === 'stored').length,
        duplicates: outcomes.filter(({ status }) => status === 'duplicate').length,
        rejected: outcomes.flatMap((outcome, index) => ('reason' in outcome ? { index, reason: outcome.reason } : [])),
      };
    },
    relateSpans: (spans) => relateSpans(actor, storableLabel(team), spans),
    recallFiles: (files) => recallFiles(scope, files),
    rememberFiles: (files) => rememberFiles(scope, files),
    settle: settleImport,
  };
}

export async function openLocalDestination(labels: ImportLabels): Promise<Destination> {
  await startDatabase();
  return databaseDestination(LOCAL_ACTOR, labels);
}
