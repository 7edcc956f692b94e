import type { TransactionSql } from 'postgres';
import { messageOf, systemCode } from '@/core/errors';
import type { PriceOverride } from '@/core/prices/price-override';
import { compress } from '@/core/storage/compress';
import { pg } from '@/db/client';
import { copyRows } from '@/db/copy-rows';
import { blocks } from '@/db/schema/blocks';
import { captureContents } from '@/db/schema/capture-contents';
import { captures as capturesTable } from '@/db/schema/captures';
import { type TrialRow, trials } from '@/db/schema/trials';
import { analyseIncoming } from '@/services/captures/analysis/analyse-sessions';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { addToRollups } from '@/services/captures/rollups/rollups';
import { indexCaptures } from '@/services/captures/search/write-index';
import { noteArrivals } from '@/services/captures/tail/note-arrivals';
import { dropRepeats } from './drop-repeats';
import { dropSameCalls } from './drop-same-calls';
import { findDeleted } from './find-deleted';
import { keepTitles } from './keep-titles';
import { linkTurns } from './link-turns';
import { lockTeam } from './lock-team';
import type { PreparedCapture, StoreOutcome } from './prepared-capture';
import { causeRecorder } from './record-causes';
import { removeCaptures } from './remove-captures';
import { withoutContent } from './without-content';
import { writeSkillLoads } from './write-skill-loads';

/** Puts captures in the runs that they name, making those that are new, and returns their rows for `trials`. */
async function joinRuns(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<TrialRow[]> {
  const firsts = new Map(
    captures.toReversed().flatMap(({ trial, row }) => (trial ? [[trial.run, { row, trial }] as const] : [])),
  );
  if (firsts.size === 0) return [];
  const wanted = [...firsts]
    .reverse()
    .map(([name, { row, trial }]) => ({ team, name, ...trial.agent, project: row.project, created_at: row.timestamp }));
  const runs = await tx<{ id: string; name: string }[]>`
    insert into runs ${tx(wanted)} on conflict (team, name) do update set revision = runs.revision + 1 returning id, name`;
  const ids = new Map(runs.map(({ id, name }) => [name, id]));

  return captures.flatMap(({ trial, row }) => {
    const run_id = trial && ids.get(trial.run);
    if (!trial || !run_id) return [];
    row.run_id = run_id;
    return { ...trial.row, run_id };
  });
}

/** Writes the captures' content, and those of their blocks that the team does not have yet. */
async function writeContents(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<void> {
  const lacking = new Map<string, PreparedCapture['blocks'][number]>();
  for (const capture of captures) for (const block of capture.blocks) lacking.set(block.hash, block);
  if (lacking.size > 0) {
    const present = await tx<{ hash: string }[]>`
      select replace(hash::text, '-', '') as hash from blocks where hash = any(${[...lacking.keys()]}::uuid[]) and team = ${team}`;
    for (const { hash } of present) lacking.delete(hash);
  }
  const newBlocks = [...lacking].map(([hash, block]) => ({
    hash,
    team,
    body: 'body' in block ? block.body : compress(block.text),
  }));
  const contents = captures.flatMap(({ content }) => content ?? []);
  await copyRows(tx, blocks, newBlocks);
  await copyRows(tx, captureContents, contents);
  const searchable = captures.flatMap(({ row: { id, timestamp }, content }) =>
    content ? { id, timestamp, search: content.search } : [],
  );
  await indexCaptures(tx, team, searchable);
}

/** Takes these captures' blocks off the list of candidates for deletion, so that a running `sweepBlocks` keeps them. */
async function keepBlocksInUse(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<void> {
  const hashes = new Set(captures.flatMap(({ content }) => content?.block_hashes ?? []));
  await tx`delete from loose_blocks where team = ${team} and hash = any(${[...hashes]}::uuid[])`;
}

async function writeBatch(
  tx: TransactionSql,
  team: string,
  prepared: PreparedCapture[],
  prices: Record<string, PriceOverride>,
): Promise<StoreOutcome[]> {
  const { keep_content, erases } = await lockTeam(tx, team);
  // Rows are copied, since the steps below change them and a batch that fails is tried again in halves.
  const captures = prepared.map((capture) =>
    keep_content ? { ...capture, row: { ...capture.row } } : withoutContent(capture),
  );
  const deleted = erases ? await findDeleted(tx, team, captures) : new Set<PreparedCapture>();
  const wanted = captures.filter((capture) => !deleted.has(capture));
  const { fresh, replaced, known } = await dropSameCalls(tx, team, await dropRepeats(tx, wanted));
  for (const capture of deleted) known.set(capture, capture.row.id);

  await removeCaptures(tx, replaced);
  const causes = causeRecorder(tx, team);
  const answered = await linkTurns(tx, team, fresh, causes);
  const trialRows = await joinRuns(tx, team, fresh);
  for (const { row, cause } of fresh) causes.assign(row, cause);
  await causes.save();
  const rows = fresh.map(({ row }) => row);
  await analyseIncoming(tx, team, rows, prices);
  await copyRows(tx, capturesTable, rows);
  await copyRows(tx, trials, trialRows);
  await writeSkillLoads(tx, fresh);
  if (erases) await keepBlocksInUse(tx, team, fresh);
  await writeContents(tx, team, fresh);
  await keepTitles(tx, team, known);
  const ids = rows.map(({ id }) => id);
  await Promise.all([addToRollups(tx, ids, 1), noteArrivals(tx, team, [...ids, ...answered])]);

  return captures.map((capture) => ({
    status: known.has(capture) ? 'duplicate' : 'stored',
    id: known.get(capture) ?? capture.row.id,
  }));
}

/** A value that its column cannot hold, as opposed to a database that is down or full. */
function isBadValue(error: unknown): boolean {
  return /^(22|54|ERR_OUT_OF_RANGE)/.test(systemCode(error)) || error instanceof RangeError;
}

/** Stores one team's captures in one transaction. One that Postgres refuses is singled out, and the rest are kept. */
export async function commitBatch(team: string, captures: PreparedCapture[]): Promise<StoreOutcome[]> {
  const prices = captures.every(({ trial }) => trial) ? {} : await priceOverrides();
  try {
    return await pg().begin((tx) => writeBatch(tx, team, captures, prices));
  } catch (error) {
    if (!isBadValue(error)) throw error;
    if (captures.length === 1) return [{ status: 'rejected', reason: `A value cannot be stored: ${messageOf(error)}` }];
    const half = captures.length >> 1;
    return [...(await commitBatch(team, captures.slice(0, half))), ...(await commitBatch(team, captures.slice(half)))];
  }
}
