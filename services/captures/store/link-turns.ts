import type { TransactionSql } from 'postgres';
import { withWait } from '@/core/capture/answered-calls';
import { readCapture } from '@/core/capture/read-capture';
import { scoreCapture } from '@/core/capture/score';
import { searchWords } from '@/core/capture/search-words';
import { causeOfCalls } from '@/core/failures/cause';
import { excerpt, storableText } from '@/core/text';
import type { CaptureRow } from '@/db/schema/captures';
import { unpackAll } from '@/services/captures/query/load-records';
import { adjustRollups } from '@/services/costs/rollups';
import type { PreparedCapture } from './prepared-capture';
import type { CauseBook } from './record-causes';

type Turn = Pick<
  CaptureRow,
  | 'id'
  | 'session'
  | 'timestamp'
  | 'duration_ms'
  | 'history_key'
  | 'awaiting_results'
  | 'answer_id'
  | 'tool_wait_ms'
  | 'tool_score'
  | 'failure_kind'
  | 'cause_id'
>;

/** Turns by `turn_key` and by `response_key`, oldest first. */
type TurnIndex = Map<bigint, Turn[]>;

/** Of the replies that share a key, only this many of the latest are considered. */
const CANDIDATES = 64;

const COLUMNS = `id, session, timestamp, duration_ms, history_key::text, awaiting_results, answer_id, tool_wait_ms,
  tool_score, failure_kind, cause_id`;

function addTurn(index: TurnIndex, key: bigint | null, turn: Turn): void {
  if (key === null) return;
  const turns = index.get(key);
  if (turns) turns.push(turn);
  else index.set(key, [turn]);
}

async function storedTurns(tx: TransactionSql, captures: PreparedCapture[]): Promise<TurnIndex> {
  const index: TurnIndex = new Map();
  const turnKeys = new Set(captures.flatMap(({ parent }) => parent?.turn_keys.map(String) ?? []));
  const responseKeys = new Set(captures.flatMap(({ parent }) => parent?.response_key?.toString() ?? []));
  if (turnKeys.size + responseKeys.size === 0) return index;

  const found = await tx<(Omit<Turn, 'history_key'> & { key: string; history_key: string | null })[]>`
    select key::text, found.* from unnest(${[...turnKeys]}::bigint[]) as key, lateral (
      select ${tx.unsafe(COLUMNS)} from captures where turn_key = key order by timestamp desc limit ${CANDIDATES}
    ) found
    union all
    select key::text, found.* from unnest(${[...responseKeys]}::bigint[]) as key, lateral (
      select ${tx.unsafe(COLUMNS)} from captures where response_key = key limit ${CANDIDATES}
    ) found
    order by timestamp`;
  for (const { key, history_key, ...turn } of found) {
    addTurn(index, BigInt(key), { ...turn, history_key: history_key === null ? null : BigInt(history_key) });
  }
  return index;
}

/** Prefers the same history, then a reply that came before the request, then one still waiting, then the latest. */
function chooseParent(index: TurnIndex, { parent, row }: PreparedCapture): Turn | undefined {
  if (!parent) return undefined;
  const keys = parent.response_key === null ? parent.turn_keys : [parent.response_key];
  const fit = (turn: Turn): number =>
    4 * Number(turn.history_key === parent.history_key) +
    2 * Number(turn.timestamp <= row.timestamp) +
    Number(turn.awaiting_results);
  return keys
    .flatMap((key) => index.get(key)?.slice(-CANDIDATES) ?? [])
    .filter(({ id }) => id !== row.id)
    .reduce<Turn | undefined>((best, turn) => (best && fit(best) > fit(turn) ? best : turn), undefined);
}

/** Where the provider holds the history, a failed result comes without its call, and only the reply names the tool. */
async function withToolNames(
  tx: TransactionSql,
  turn: Turn,
  unsaved: PreparedCapture | undefined,
  capture: PreparedCapture,
): Promise<PreparedCapture> {
  const { parent } = capture;
  if (!parent?.cause || parent.response_key === null) return capture;
  const stored = unsaved ? undefined : (await unpackAll([turn.id], tx)).get(turn.id);
  const calls = unsaved?.awaited ?? (stored ? readCapture(stored).tool_calls : []);
  const answers = parent.answers.map((call) => ({
    ...call,
    name: calls.find(({ id }) => id === call.id)?.name ?? call.name,
  }));
  const cause = { ...parent.cause, tool: causeOfCalls(answers, [])?.tool ?? null };
  return { ...capture, parent: { ...parent, answers, cause } };
}

/** Scores a reply by the results that the next request brought. Returns why it now fails, if it newly does. */
function answer(turn: Turn, { row, parent, time_given }: PreparedCapture): string | null {
  const wait = time_given && turn.duration_ms !== null ? +row.timestamp - +turn.timestamp - turn.duration_ms : null;
  turn.tool_wait_ms = wait === null ? null : Math.max(0, Math.round(wait));
  turn.awaiting_results = false;
  turn.answer_id = row.id;
  const tool_calls = withWait(parent?.answers ?? [], turn.tool_wait_ms);
  const { tool_score, failure } = scoreCapture({ tool_calls, assertions: [], error: null });
  turn.tool_score = tool_score;
  if (!failure || turn.failure_kind !== null) return null;
  turn.failure_kind = failure.kind;
  return storableText(excerpt(failure.message, 300));
}

async function updateStored(tx: TransactionSql, answered: Map<Turn, string | null>): Promise<void> {
  if (answered.size === 0) return;
  const changes = [...answered].map(
    ([{ id, answer_id, tool_wait_ms, tool_score, failure_kind, cause_id }, failure]) => {
      return {
        id,
        answer_id,
        tool_wait_ms,
        tool_score,
        failure_kind,
        cause_id,
        failure,
        words: searchWords(failure ?? ''),
      };
    },
  );
  const nowFailing = changes.filter(({ failure }) => failure !== null).map(({ id }) => id);
  await adjustRollups(tx, nowFailing, -1);
  await tx`
    with change as (
      select * from json_to_recordset(${tx.json(changes)}::json) as _(id uuid, answer_id uuid, tool_wait_ms float8,
        tool_score float8, failure_kind text, cause_id uuid, failure text, words text[])
    ), content as (
      update capture_contents set failure = change.failure, search = search || array_to_tsvector(change.words)
      from change where capture_id = change.id and change.failure is not null
    )
    update captures set awaiting_results = false, answer_id = change.answer_id, tool_wait_ms = change.tool_wait_ms,
      tool_score = change.tool_score, failure_kind = change.failure_kind, cause_id = change.cause_id
    from change where captures.id = change.id`;
  await adjustRollups(tx, nowFailing, 1);
}

/** Joins each capture to the session of the call before it, and gives that call its tool results. Returns the stored ones that changed. */
export async function linkTurns(tx: TransactionSql, captures: PreparedCapture[], causes: CauseBook): Promise<string[]> {
  const index = await storedTurns(tx, captures);
  if (!captures.some(({ parent }) => parent)) return [];
  const incoming = new Map<Turn, PreparedCapture>(captures.map((capture) => [capture.row, capture]));
  const answeredStored = new Map<Turn, string | null>();

  // A time that the source did not give says nothing of the order, so then the file's own order stands.
  const timed = captures.every(({ time_given }) => time_given);
  for (const capture of timed ? captures.toSorted((a, b) => +a.row.timestamp - +b.row.timestamp) : captures) {
    const turn = chooseParent(index, capture);
    addTurn(index, capture.row.turn_key, capture.row);
    addTurn(index, capture.row.response_key, capture.row);
    if (!turn) continue;
    if (!capture.session_given) capture.row.session = turn.session;
    if (!turn.awaiting_results || !capture.parent?.answers.length) continue;

    const unsaved = incoming.get(turn);
    const named = await withToolNames(tx, turn, unsaved, capture);
    const failure = answer(turn, named);
    if (failure) causes.file(turn, named.parent?.cause ?? null);
    if (!unsaved) answeredStored.set(turn, failure);
    else if (failure && unsaved.content) {
      const search = [...new Set([...unsaved.content.search, ...searchWords(failure)])];
      unsaved.content = { ...unsaved.content, failure, search };
    }
  }
  await updateStored(tx, answeredStored);
  return [...answeredStored.keys()].map(({ id }) => id);
}
