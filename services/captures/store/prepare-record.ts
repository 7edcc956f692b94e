import { type Actor, personOf } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import { guessedProjects } from '@/core/importers/logs/checkout';
import type { ImportLabels } from '@/core/importers/report';
import type { PriceOverride } from '@/core/prices/price-override';
import { type CaptureRecord, withLabels } from '@/core/records/record';
import { compress } from '@/core/storage/compress';
import { authorize } from '@/services/authorize';
import { prepareCapture } from './prepare-capture';
import type { Preparation } from './prepared-capture';

/** All that preparing needs from the database. It is plain data, so that it can go to a thread. */
export interface StoreSettings {
  actor: Actor;
  labels: ImportLabels;
  prices: Record<string, PriceOverride>;
  /** The team that each label means. */
  teams: Map<string, string>;
}

export function teamLabelOf(actor: Actor, labels: ImportLabels, own: string | undefined): string {
  return labels.team || own || actor.team;
}

/**
 * Whoever sends a call of real traffic that names nobody is taken for its user. Not so in an export, which may hold
 * anybody's calls.
 */
function senderOf(actor: Actor, { user, run, origin, inferred }: CaptureRecord): string | undefined {
  const isExported = inferred?.includes('cost_usd') || inferred?.includes('session');
  return user || run !== undefined || origin === 'benchmark' || isExported ? undefined : personOf(actor);
}

/** Takes a record as far as it can go without the database. Null if the settings lack its team. */
export function prepareRecord(
  record: CaptureRecord,
  { actor, labels, prices, teams }: StoreSettings,
): Preparation | null {
  const team = teams.get(teamLabelOf(actor, labels, record.team));
  if (team === undefined) return null;
  try {
    authorize(actor, 'ingest', team);
    // A personal key speaks for its own person alone.
    const user = actor.person ?? (labels.user || senderOf(actor, record));
    const capture = prepareCapture(withLabels(record, { ...labels, user }), team, prices);
    const content = capture.content && { ...capture.content, body: compress(capture.content.body) };
    return { capture: { ...capture, content, personal: actor.person !== undefined }, guesses: guessedProjects(record) };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}
