import type { TransactionSql } from 'postgres';
import { searchWords } from '@/core/captures/search-words';
import { tombstoneKeys } from '@/core/erasure/tombstones';
import type { CaptureRow } from '@/db/schema/captures';
import { unindexCaptures } from '@/services/captures/search/write-index';
import { addTombstones } from '@/services/captures/store/find-deleted';
import { removeCaptures } from '@/services/captures/store/remove-captures';
import { dropContent, forgetCauses } from './drop-content';

type Erased = Pick<CaptureRow, 'id' | 'duplicate_id' | 'run_id'> & Record<'response_key' | 'turn_key', string | null>;

/**
 * A call whose tool failed stores the error text, which came from the request after it. This removes that text where
 * the request is among `ids`.
 */
export async function forgetAnswers(
  tx: TransactionSql,
  team: string,
  sessions: string[],
  ids: string[],
): Promise<void> {
  if (sessions.length === 0) return;
  const asking = await tx<{ id: string; failure: string | null }[]>`
    select id, failure from captures left join capture_contents on capture_id = id
    where session = any(${sessions}::text[]) and answer_id = any(${ids}::uuid[]) and failure_kind = 'tool'`;
  for (const { id, failure } of asking) {
    await tx`
      update capture_contents set failure = null, search = ts_delete(search, ${searchWords(failure ?? '')}::text[])
      where capture_id = ${id}`;
  }
  const askingIds = asking.map(({ id }) => id);
  await unindexCaptures(tx, askingIds);
  await forgetCauses(tx, team, askingIds);
}

/** Deletes imported runs that have no trials left, unless a proposal or loop refers to them. */
async function removeEmptyRuns(tx: TransactionSql, ids: string[]): Promise<void> {
  await tx`
    with gone as (
      delete from runs where id = any(${ids}::uuid[]) and origin = 'imported'
        and not exists (select from trials where run_id = runs.id)
        and not exists (select from proposals where run_id = runs.id)
        and not exists (select from loops where run_id = runs.id)
      returning id
    ), unpinned as (update benchmarks set baseline_id = null where baseline_id in (select id from gone))
    update runs set baseline_id = null, verdict = null
    where baseline_id in (select id from gone) and id not in (select id from gone)`;
}

/**
 * Deletes captures, and writes tombstones so that they cannot be stored again. With `wholeSessions`, the tombstones
 * also cover the later calls of the same conversations.
 */
export async function eraseCaptures(
  tx: TransactionSql,
  team: string,
  ids: string[],
  { at, wholeSessions }: { at: Date; wholeSessions: boolean },
): Promise<void> {
  const rows = await tx<Erased[]>`
    select id, duplicate_id, run_id, response_key::text, turn_key::text from captures where id = any(${ids}::uuid[])`;
  const keys = rows.flatMap(({ id, duplicate_id, response_key, turn_key }) => [
    id,
    duplicate_id ?? id,
    ...tombstoneKeys(team, 'reply', [response_key]),
    ...tombstoneKeys(team, 'turn', wholeSessions ? [turn_key, response_key] : []),
  ]);
  await addTombstones(tx, keys, at);
  await dropContent(tx, team, ids);
  await removeCaptures(tx, ids);
  const runs = rows.flatMap(({ run_id }) => run_id ?? []);
  if (runs.length > 0) await removeEmptyRuns(tx, runs);
}
