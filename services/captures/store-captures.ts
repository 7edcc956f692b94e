import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { compressAll } from '@/adapters/compression/compress-all';
import { measure } from '@/adapters/metrics/measure';
import { type Actor, personOf } from '@/core/access/actor';
import type { BatchOutcome } from '@/core/captures/capture-batcher';
import { messageOf } from '@/core/errors';
import { groupBy } from '@/core/group-by';
import { guessedProjects } from '@/core/importers/logs/checkout';
import type { ImportLabels } from '@/core/importers/report';
import { type CaptureRecord, withLabels } from '@/core/records/record';
import { authorize } from '@/services/authorize';
import { teamOfLabel } from '@/services/teams/ensure-team';
import { priceOverrides } from './pricing/price-overrides';
import { commitBatch } from './store/commit-batch';
import { labelStored } from './store/label-stored';
import { prepareCapture } from './store/prepare-capture';
import type { Preparation, PreparedCapture, StoreOutcome } from './store/prepared-capture';

export type { StoreOutcome };

/** Two queues, so that the next batch is prepared while one commits, and both keep the order of the calls. */
const preparing = pLimit(1);
const committing = pLimit(1);

/** Preparing yields to the event loop this often, so that it does not hold up a running commit or a page request. */
const SLICE_MS = 2;

/**
 * Whoever sends a call of real traffic that names nobody is taken for its user. Not so in an export, which may hold
 * anybody's calls.
 */
function senderOf(actor: Actor, { user, run, origin, inferred }: CaptureRecord): string | undefined {
  const isExported = inferred?.includes('cost_usd') || inferred?.includes('session');
  return user || run !== undefined || origin === 'benchmark' || isExported ? undefined : personOf(actor);
}

async function prepareAll(
  actor: Actor,
  records: CaptureRecord[],
  labels: ImportLabels,
): Promise<Preparation<string>[]> {
  const prices = await priceOverrides();
  const prepared: Preparation<string>[] = [];
  const teams = new Map<string, string>();
  let sliceEnd = performance.now() + SLICE_MS;
  for (const record of records) {
    const label = labels.team || record.team || actor.team;
    const team = teams.get(label) ?? (await teamOfLabel(actor, label));
    teams.set(label, team);
    try {
      authorize(actor, 'ingest', team);
      // A personal key speaks for its own person alone.
      const user = actor.person ?? (labels.user || senderOf(actor, record));
      prepared.push(prepareCapture(withLabels(record, { ...labels, user }), team, prices));
    } catch (error) {
      prepared.push({ reason: messageOf(error) });
    }
    if (performance.now() < sliceEnd) continue;
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MS;
  }
  return prepared;
}

/** A step of its own, so that it runs beside the commit of the batch before and not inside a transaction. */
async function compressContents(batch: Preparation<string>[]): Promise<Preparation[]> {
  const bodies = await compressAll(batch.flatMap((item) => ('reason' in item ? [] : (item.content?.body ?? []))));
  let next = 0;
  return batch.map((item) =>
    'reason' in item ? item : { ...item, content: item.content && { ...item.content, body: bodies[next++] as Buffer } },
  );
}

async function commitAll(records: CaptureRecord[], prepared: Preparation[]): Promise<StoreOutcome[]> {
  const outcomes: StoreOutcome[] = new Array(prepared.length);
  const accepted: { place: number; capture: PreparedCapture }[] = [];
  for (const [place, item] of prepared.entries()) {
    if ('reason' in item) outcomes[place] = { status: 'rejected', reason: item.reason };
    else accepted.push({ place, capture: item });
  }
  for (const [team, own] of groupBy(accepted, ({ capture }) => capture.row.team)) {
    const captures = own.map(({ capture }) => capture);
    for (const [index, outcome] of (await commitBatch(team, captures)).entries())
      outcomes[own[index]?.place ?? 0] = outcome;
    const repeats = own.flatMap(({ place, capture: { row } }) => {
      const outcome = outcomes[place];
      if (outcome?.status !== 'duplicate') return [];
      return { id: outcome.id, user: row.user, project: row.project, guesses: guessedProjects(records[place]) };
    });
    await labelStored(team, repeats);
  }
  for (const { status } of outcomes) measure('captures_total', { outcome: status });
  return outcomes;
}

/**
 * The one way in for captures: masks, prices, scores, links and stores them, and answers for each once it is committed.
 * It throws only if the database cannot be written; giving the same records again is then safe.
 */
export function storeCaptures(
  actor: Actor,
  records: CaptureRecord[],
  labels: ImportLabels = {},
): Promise<StoreOutcome[]> {
  const prepared = preparing(() => prepareAll(actor, records, labels)).then(compressContents);
  // The failure is reported when this batch's turn to commit comes, and must not count as unhandled until then.
  prepared.catch(() => {});
  return committing(async () => commitAll(records, await prepared));
}

/** The same, answering as `sendCaptures` does for a server. */
export async function storeBatch(actor: Actor, records: CaptureRecord[], labels?: ImportLabels): Promise<BatchOutcome> {
  const outcomes = await storeCaptures(actor, records, labels);
  const rejected = new Map(
    outcomes.flatMap((outcome, index) => ('reason' in outcome ? [[index, outcome.reason]] : [])),
  );
  const imported = outcomes.filter(({ status }) => status === 'stored').length;
  return { imported, duplicates: outcomes.length - imported - rejected.size, rejected };
}
