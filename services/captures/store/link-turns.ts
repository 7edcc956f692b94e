import type { TransactionSql } from 'postgres';
import { withWait } from '@/core/captures/answered-calls';
import { briefKeys, chooseParents, inheritSessions } from '@/core/captures/choose-parents';
import { callsWith } from '@/core/captures/parent-link';
import { scoreCapture } from '@/core/captures/score';
import { errorsOf, searchWords } from '@/core/captures/search-words';
import { type Cause, causeOfCalls } from '@/core/failures/cause';
import { excerpt, storableText } from '@/core/text';
import { copyRows } from '@/db/copy-rows';
import { turnLinks } from '@/db/schema/turn-links';
import { unpackAll } from '@/services/captures/query/load-records';
import { adjustRollups } from '@/services/captures/rollups/rollups';
import { unindexCaptures } from '@/services/captures/search/write-index';
import { prepareCapture } from './prepare-capture';
import type { PreparedCapture } from './prepared-capture';
import type { CauseRecorder } from './record-causes';
import { relatedTurns, type StoredTurn, selectTurns } from './related-turns';

type Prepared = PreparedCapture<unknown>;

interface Linking {
  tx: TransactionSql;
  team: string;
  causes: CauseRecorder;
  incoming: Map<StoredTurn, Prepared>;
}

/**
 * Scores a call by the tool results in `child`, the request after it, or with null marks it as waiting for them.
 * Returns true if its failure has to be described again.
 */
function applyResults(turn: StoredTurn, child: StoredTurn | null): boolean {
  const { duration_ms, failure_kind } = turn;
  const isTimed = child?.parent?.time_given && duration_ms !== null;
  turn.tool_wait_ms = isTimed ? Math.max(0, Math.round(+child.timestamp - +turn.timestamp - duration_ms)) : null;
  turn.awaiting_results = child === null;
  turn.answer_id = child?.id ?? null;
  const tool_calls = withWait(callsWith(child?.parent?.results ?? []), turn.tool_wait_ms);
  const { tool_score, failure } = scoreCapture({ tool_calls, assertions: [], error: null });
  turn.tool_score = tool_score;
  if (failure_kind === 'provider' || (!failure && failure_kind !== 'tool')) return false;
  turn.failure_kind = failure?.kind ?? (turn.score_factor < 1 ? 'assertion' : null);
  turn.routine = failure !== null && !child?.parent?.results.includes('failed');
  turn.cause_id = null;
  return true;
}

/**
 * The message and cause of a tool failure. If the provider stores the history, the request has the failed result
 * without its tool call, so the tool's name is taken from the reply before.
 */
function describeFailure(reply?: Prepared, request?: Prepared): { failure: string | null; cause: Cause | null } {
  if (!request?.answers?.cause) return { failure: reply?.content?.failure ?? null, cause: reply?.cause ?? null };
  const awaited = request.row.parent?.by_response ? (reply?.awaited ?? []) : [];
  const tool_calls = request.answers.calls.map((call) => ({
    ...call,
    name: awaited.find(({ id }) => id === call.id)?.name ?? call.name,
  }));
  const { failure } = scoreCapture({ tool_calls, assertions: [], error: null });
  const cause = causeOfCalls(tool_calls, []);
  return {
    failure: failure && storableText(excerpt(failure.message, 300)),
    cause: cause && { ...cause, skill: request.answers.cause.skill },
  };
}

/** Updates the failure message, cause and search words of calls whose tool results have changed. */
async function updateFailures(linking: Linking, answers: [StoredTurn, StoredTurn | null][]): Promise<void> {
  const { tx, team, causes, incoming } = linking;
  const stored = answers.flat().flatMap((turn) => (turn && !incoming.has(turn) ? turn.id : []));
  const records = stored.length > 0 ? await unpackAll(stored, tx) : null;
  const preparedOf = (turn: StoredTurn): Prepared | undefined => {
    const record = records?.get(turn.id);
    return record ? prepareCapture(record, team, {}) : incoming.get(turn);
  };
  const changes: { id: string; failure: string | null; search: string }[] = [];
  for (const [turn, child] of answers) {
    const reply = preparedOf(turn);
    const request = child ? preparedOf(child) : undefined;
    const { failure, cause } = describeFailure(reply, request);
    if (cause) turn.routine = cause.routine;
    causes.assign(turn, cause);
    if (!reply?.content) continue;
    const errors = `${failure ?? ''} ${errorsOf(request?.answers?.calls ?? [])}`;
    const search = [...new Set([...reply.content.search.split(' '), ...searchWords(errors)])].join(' ').trim();
    reply.content = { ...reply.content, failure, search };
    if (!incoming.has(turn)) changes.push({ id: turn.id, failure, search });
  }
  if (changes.length === 0) return;
  await unindexCaptures(
    tx,
    changes.map(({ id }) => id),
  );
  await tx`
    update capture_contents set failure = change.failure, search = array_to_tsvector(string_to_array(change.search, ' '))
    from json_to_recordset(${tx.json(changes)}::json) as change(id uuid, failure text, search text)
    where capture_id = change.id`;
}

function linksOf(turn: StoredTurn): Record<string, string | number | boolean | null> {
  const { id, session, parent_id, awaiting_results, answer_id, tool_wait_ms } = turn;
  const { tool_score, failure_kind, routine, cause_id } = turn;
  return {
    id,
    session,
    parent_id,
    awaiting_results,
    answer_id,
    tool_wait_ms,
    tool_score,
    failure_kind,
    routine,
    cause_id,
  };
}

/** Writes what has changed of stored calls, and returns their ids. */
async function updateStored(tx: TransactionSql, before: Map<StoredTurn, StoredTurn>): Promise<string[]> {
  const changed = [...before].filter(([turn, was]) => JSON.stringify(linksOf(turn)) !== JSON.stringify(linksOf(was)));
  if (changed.length === 0) return [];
  const moved = changed.flatMap(([{ id, session, failure_kind, routine }, was]) =>
    session === was.session && failure_kind === was.failure_kind && routine === was.routine ? [] : id,
  );
  await adjustRollups(tx, moved, -1);
  await tx`
    update captures set session = change.session, parent_id = change.parent_id, awaiting_results = change.awaiting_results,
      answer_id = change.answer_id, tool_wait_ms = change.tool_wait_ms, tool_score = change.tool_score,
      failure_kind = change.failure_kind, routine = change.routine, cause_id = change.cause_id
    from json_populate_recordset(null::captures, ${tx.json(changed.map(([turn]) => linksOf(turn)))}::json) as change
    where captures.id = any(${changed.map(([{ id }]) => id)}::uuid[]) and captures.id = change.id`;
  await adjustRollups(tx, moved, 1);
  return changed.map(([{ id }]) => id);
}

/**
 * Joins each call to the session of the call before it, and gives that call its tool results, whichever of the two is
 * stored first. Returns the stored captures that changed.
 */
export async function linkTurns(
  tx: TransactionSql,
  team: string,
  captures: PreparedCapture[],
  causes: CauseRecorder,
): Promise<string[]> {
  const rows = captures.map(({ row }) => row);
  const { turns: stored, children } = await relatedTurns(tx, team, rows);
  const links = rows.flatMap((row) =>
    [...new Set([...(row.parent?.keys ?? []), ...briefKeys(row)])].map((key) => ({
      key: BigInt(key),
      timestamp: row.timestamp,
      capture_id: row.id,
    })),
  );
  await copyRows(tx, turnLinks, links);
  const seeking = rows.filter(({ parent }) => parent);
  if (seeking.length + children.size === 0) return [];
  const incoming = new Map<StoredTurn, Prepared>(captures.map((capture) => [capture.row, capture]));
  const before = new Map([...stored.values()].map((turn) => [turn, { ...turn }]));

  // Where the source gave no times, a tie is decided by the file's own order.
  const places = new Map<StoredTurn, number>(captures.map(({ row, time_given }, at) => [row, time_given ? -1 : at]));
  const turns = [...stored.values(), ...rows].sort(
    (a, b) => +a.timestamp - +b.timestamp || (places.get(a) ?? -1) - (places.get(b) ?? -1) || (a.id < b.id ? -1 : 1),
  );
  const answers = [...chooseParents<StoredTurn>(turns, new Set([...children, ...seeking]))];
  const failures = answers.filter(
    ([turn, child]) => turn.answer_id !== (child?.id ?? null) && applyResults(turn, child),
  );
  await updateFailures({ tx, team, causes, incoming }, failures);

  // When a stored call gets a new parent, the calls after it must move to the new session too, so they are loaded.
  const left = [...children].flatMap((turn) =>
    turn.parent?.session_given || turn.parent_id === before.get(turn)?.parent_id ? [] : turn.session,
  );
  const byId = new Map(turns.map((turn) => [turn.id, turn]));
  for (const turn of left.length > 0 ? await selectTurns(tx, team, tx`session = any(${left}::text[])`) : []) {
    if (byId.has(turn.id)) continue;
    byId.set(turn.id, turn);
    before.set(turn, { ...turn });
  }
  inheritSessions(byId);
  return updateStored(tx, before);
}
