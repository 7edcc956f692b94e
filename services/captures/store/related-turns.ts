import type { Fragment, TransactionSql } from 'postgres';
import { offeredKeys, type Turn } from '@/core/captures/choose-parents';
import type { CaptureRow } from '@/db/schema/captures';

export type StoredTurn = Turn &
  Pick<
    CaptureRow,
    'duration_ms' | 'tool_wait_ms' | 'tool_score' | 'score_factor' | 'failure_kind' | 'routine' | 'cause_id'
  >;

const KEYS = ['turn_key', 'response_key', 'history_key'] as const;
type Found = Omit<StoredTurn, (typeof KEYS)[number]> & Record<(typeof KEYS)[number], string | null>;

const COLUMNS = `id, session, captures.timestamp, duration_ms, ${KEYS.map((key) => `${key}::text`)}, parent, parent_id,
  awaiting_results, answer_id, tool_wait_ms, tool_score, score_factor, failure_kind, routine, cause_id, events`;

/**
 * Many calls can share a key, as conversations that open with the same greeting do. Only this many are considered,
 * before and after the batch's first call with that key.
 */
const NEAREST = { before: 64, after: 1000 };

function turnOf(found: Found): StoredTurn {
  const [turn_key = null, response_key = null, history_key = null] = KEYS.map((key) =>
    found[key] === null ? null : BigInt(found[key]),
  );
  return { ...found, turn_key, response_key, history_key };
}

export async function selectTurns(tx: TransactionSql, team: string, condition: Fragment): Promise<StoredTurn[]> {
  return (await tx<Found[]>`select ${tx.unsafe(COLUMNS)} from captures where team = ${team} and ${condition}`).map(
    turnOf,
  );
}

/** Looks keys up in one index, each once, and gives the captures that are nearest in time to the call that has the key. */
function lookUp(
  tx: TransactionSql,
  team: string,
  [table, column, id]: [string, string, string],
  keysOf: (turn: Turn) => string[] | undefined,
): (turns: Turn[]) => Promise<StoredTurn[]> {
  const asked = new Set<string>();
  const matches = tx.unsafe(`from ${table} where ${column} = wanted.key`);
  return async (turns) => {
    const wanted = new Map<string, number>();
    for (const turn of turns)
      for (const key of keysOf(turn) ?? [])
        if (!asked.has(key)) wanted.set(key, Math.min(wanted.get(key) ?? Infinity, +turn.timestamp / 1000));
    if (wanted.size === 0) return [];
    for (const key of wanted.keys()) asked.add(key);
    const found = await tx<Found[]>`
      select found.* from (
        select * from unnest(${[...wanted.keys()]}::bigint[], ${[...wanted.values()]}::float8[]) as wanted(key, at)
        where exists (select ${matches} offset 0) offset 0
      ) as wanted, lateral (
        (select ${tx(id)} ${matches} and timestamp < to_timestamp(at) order by timestamp desc limit ${NEAREST.before})
        union all
        (select ${tx(id)} ${matches} and timestamp >= to_timestamp(at) order by timestamp limit ${NEAREST.after})
      ) as near(near_id), lateral (select ${tx.unsafe(COLUMNS)}, team from captures where id = near_id offset 0) as found
      where team = ${team}`;
    return found.map(turnOf);
  };
}

/**
 * The stored calls whose links a batch may change. `children` are those whose parent may be an incoming call or one of
 * `turns`. `turns` has the children, and every possible parent of a child or of an incoming call.
 */
export async function relatedTurns(
  tx: TransactionSql,
  team: string,
  incoming: StoredTurn[],
): Promise<{ turns: Map<string, StoredTurn>; children: Set<StoredTurn> }> {
  const sought = (byResponse: boolean) => (turn: Turn) =>
    turn.parent?.by_response === byResponse ? turn.parent.keys : undefined;
  const byTurnKey = lookUp(tx, team, ['captures', 'turn_key', 'id'], sought(false));
  const byResponseKey = lookUp(tx, team, ['captures', 'response_key', 'id'], sought(true));
  const byBriefKey = lookUp(tx, team, ['turn_links', 'key', 'capture_id'], ({ parent }) =>
    parent?.by_brief ? parent.keys : undefined,
  );
  const following = lookUp(tx, team, ['turn_links', 'key', 'capture_id'], offeredKeys);

  const turns = new Map<string, StoredTurn>();
  const children = new Set<StoredTurn>();
  function known(turn: StoredTurn): StoredTurn {
    if (!turns.has(turn.id)) turns.set(turn.id, turn);
    return turns.get(turn.id) ?? turn;
  }
  for (let [seeking, replies] = [incoming, incoming]; seeking.length > 0; replies = []) {
    const parents = (await Promise.all([byTurnKey(seeking), byResponseKey(seeking), byBriefKey(seeking)]))
      .flat()
      .map(known);
    const found = new Set((await following([...replies, ...parents])).map(known));
    seeking = [...found].filter((turn) => !children.has(turn));
    for (const turn of seeking) children.add(turn);
  }
  const distant = [...children].flatMap(({ parent_id }) => (parent_id && !turns.has(parent_id) ? parent_id : []));
  if (distant.length > 0) (await selectTurns(tx, team, tx`id = any(${distant}::uuid[])`)).forEach(known);
  return { turns, children };
}
