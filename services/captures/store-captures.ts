import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { measure } from '@/adapters/metrics/measure';
import type { Actor } from '@/core/access/actor';
import type { BatchOutcome } from '@/core/captures/capture-batcher';
import { groupBy } from '@/core/group-by';
import type { ImportLabels } from '@/core/importers/report';
import type { CaptureRecord } from '@/core/records/record';
import { teamOfLabel } from '@/services/teams/ensure-team';
import { priceOverrides } from './pricing/price-overrides';
import { commitBatch } from './store/commit-batch';
import { labelStored } from './store/label-stored';
import { prepareRecord, type StoreSettings, teamLabelOf } from './store/prepare-record';
import type { Preparation, StoreOutcome } from './store/prepared-capture';

export type { StoreOutcome };

/** Each step has a queue, so that the next batch is prepared while one commits, and all keep the order of the calls. */
const lookingUp = pLimit(1);
const preparing = pLimit(1);
const committing = pLimit(1);

/** Preparing yields to the event loop this often, so that it does not hold up a running commit or a page request. */
const SLICE_MS = 2;

/** The settings for records that name these teams, or name none. A team that is new may be made. */
export function storeSettings(
  actor: Actor,
  labels: ImportLabels,
  named: (string | undefined)[],
): Promise<StoreSettings> {
  return lookingUp(async () => {
    const prices = await priceOverrides();
    const teams = new Map<string, string>();
    for (const label of new Set(named.map((own) => teamLabelOf(actor, labels, own))))
      teams.set(label, await teamOfLabel(actor, label));
    return { actor, labels, prices, teams };
  });
}

async function prepareAll(actor: Actor, records: CaptureRecord[], labels: ImportLabels): Promise<Preparation[]> {
  const named = records.map(({ team }) => team);
  const settings = await storeSettings(actor, labels, named);
  const prepared: Preparation[] = [];
  let sliceEnd = performance.now() + SLICE_MS;
  for (const record of records) {
    prepared.push(prepareRecord(record, settings) as Preparation);
    if (performance.now() < sliceEnd) continue;
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MS;
  }
  return prepared;
}

async function commitAll(prepared: Preparation[]): Promise<StoreOutcome[]> {
  const outcomes: StoreOutcome[] = new Array(prepared.length);
  const accepted = prepared.flatMap((item, place) => {
    if (!('reason' in item)) return { place, ...item };
    outcomes[place] = { status: 'rejected', reason: item.reason };
    return [];
  });
  for (const [team, own] of groupBy(accepted, ({ capture }) => capture.row.team)) {
    const captures = own.map(({ capture }) => capture);
    for (const [index, outcome] of (await commitBatch(team, captures)).entries())
      outcomes[own[index]?.place ?? 0] = outcome;
    const repeats = own.flatMap(({ place, capture: { row }, guesses }) => {
      const outcome = outcomes[place];
      return outcome?.status === 'duplicate' ? { id: outcome.id, user: row.user, project: row.project, guesses } : [];
    });
    await labelStored(team, repeats);
  }
  for (const { status } of outcomes) measure('captures_total', { outcome: status });
  return outcomes;
}

/** Batches commit in the order of these calls, whichever is prepared first. */
export function storePrepared(prepared: Promise<Preparation[]>): Promise<StoreOutcome[]> {
  // A failure is reported when this batch's turn to commit comes, and must not count as unhandled until then.
  prepared.catch(() => {});
  return committing(async () => commitAll(await prepared));
}

/**
 * The way in for captures: masks, prices, scores, links and stores them, and answers for each once it is committed.
 * It throws only if the database cannot be written; giving the same records again is then safe.
 */
export function storeCaptures(
  actor: Actor,
  records: CaptureRecord[],
  labels: ImportLabels = {},
): Promise<StoreOutcome[]> {
  return storePrepared(preparing(prepareAll, actor, records, labels));
}

export function batchOutcome(outcomes: StoreOutcome[]): BatchOutcome {
  const rejected = new Map(
    outcomes.flatMap((outcome, index) => ('reason' in outcome ? [[index, outcome.reason]] : [])),
  );
  const imported = outcomes.filter(({ status }) => status === 'stored').length;
  return { imported, duplicates: outcomes.length - imported - rejected.size, rejected };
}

/** `storeCaptures`, answering as `sendCaptures` does for a server. */
export function storeBatch(actor: Actor, records: CaptureRecord[], labels?: ImportLabels): Promise<BatchOutcome> {
  return storeCaptures(actor, records, labels).then(batchOutcome);
}
