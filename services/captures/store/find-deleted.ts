import type { Sql, TransactionSql } from 'postgres';
import { tombstoneKeys } from '@/core/erasure/tombstones';
import type { PreparedCapture } from './prepared-capture';

type Candidate = Pick<PreparedCapture, 'row' | 'former_id' | 'unkeyed_id' | 'session_given'>;

export async function addTombstones(sql: Sql | TransactionSql, keys: string[], at: Date): Promise<void> {
  await sql`
    insert into tombstones select distinct unnest(${keys}::uuid[]), ${at}::timestamptz
    on conflict (key) do update set deleted_at = greatest(tombstones.deleted_at, excluded.deleted_at)`;
}

/**
 * The tombstone keys that would mark a capture as deleted. Those in `same` name this call. Those in `whole` name its
 * session or user, and apply only if the call was made before the deletion.
 */
function keysOf(team: string, capture: Candidate): { same: string[]; whole: string[] } {
  const { row, former_id, unkeyed_id, session_given } = capture;
  const reply = tombstoneKeys(team, 'reply', row.indirect ? [row.response_key] : []);
  const joins = row.parent && row.origin === 'gateway' && !session_given ? row.parent.keys : [];
  return {
    same: [former_id ?? row.id, row.id, ...(unkeyed_id ? [] : reply)],
    whole: [
      // A proxy may reuse a response id, so here it marks only calls that were made before the deletion.
      ...(unkeyed_id ? reply : []),
      ...tombstoneKeys(team, 'session', [row.session]),
      ...tombstoneKeys(team, 'user', [row.user]),
      ...tombstoneKeys(team, 'turn', joins),
    ],
  };
}

/** Those of a team's captures that were deleted for good, or belong to a session or user that was. */
export async function findDeleted<Item extends Candidate>(
  sql: Sql | TransactionSql,
  team: string,
  captures: Item[],
): Promise<Set<Item>> {
  const keyed = captures.map((capture) => ({ capture, ...keysOf(team, capture) }));
  const found = await sql<{ key: string; deleted_at: Date }[]>`
    select key, deleted_at from tombstones
    where key = any(${[...new Set(keyed.flatMap(({ same, whole }) => [...same, ...whole]))]}::uuid[])`;
  const deleted = new Set<Item>();
  if (found.length === 0) return deleted;

  const times = new Map(found.map(({ key, deleted_at }) => [key, deleted_at]));
  for (const { capture, same, whole } of keyed.sort((a, b) => +a.capture.row.timestamp - +b.capture.row.timestamp)) {
    const { timestamp, origin, turn_key, response_key } = capture.row;
    const at = whole.map((key) => times.get(key)).find((time) => time && timestamp <= time);
    if (at || same.some((key) => times.has(key))) deleted.add(capture);
    if (!at || origin !== 'gateway' || capture.session_given) continue;
    // The conversation's next call is linked to the deleted session only through this one, so this one gets tombstones
    // too.
    const turns = tombstoneKeys(team, 'turn', [turn_key, response_key]);
    for (const key of turns) times.set(key, at);
    await addTombstones(sql, turns, at);
  }
  return deleted;
}
