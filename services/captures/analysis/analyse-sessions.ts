import type { TransactionSql } from 'postgres';
import type { Cause } from '@/core/failures/cause';
import { groupBy } from '@/core/group-by';
import type { PriceOverride } from '@/core/prices/price-override';
import type { Usage } from '@/core/records/capture';
import { analyseSession } from '@/core/sessions/analyse-session';
import type { Turn } from '@/core/sessions/session';
import { copyRows } from '@/db/copy-rows';
import type { CaptureRow } from '@/db/schema/captures';
import { sessions, signals, turns } from '@/db/schema/sessions';
import { usageOf } from '@/services/captures/query/usage-only-record';
import { addToRollups, IS_REAL } from '@/services/captures/rollups/rollups';
import { causeRecorder } from '@/services/captures/store/record-causes';
import { markRecurring } from './recurring-failures';
import { type StoredCall, sessionRows, turnId } from './session-rows';

/** What the analysis reads of a row of `captures`. */
type Source = Omit<StoredCall, 'usage' | 'billing' | 'cause'> & Pick<CaptureRow, keyof Usage>;

type Prices = Record<string, PriceOverride>;

/** Spelled out, since copying a wide row with a spread takes longer than analysing it. */
function callOf(row: Source, billing: StoredCall['billing'] | null, causes: Map<string | null, Cause>): StoredCall {
  return {
    id: row.id,
    session: row.session,
    user: row.user,
    project: row.project,
    origin: row.origin,
    timestamp: row.timestamp,
    duration_ms: row.duration_ms,
    agent: row.agent,
    parent_id: row.parent_id,
    events: row.events,
    model: row.model,
    provider: row.provider,
    billing: billing ?? undefined,
    partial: row.partial,
    status: row.status,
    usage: usageOf(row),
    usage_unknown: row.usage_unknown,
    cost_pico: row.cost_pico,
    tool_call_count: row.tool_call_count,
    failure_kind: row.failure_kind,
    routine: row.routine,
    programs: row.programs,
    cause_id: row.cause_id,
    cause: causes.get(row.cause_id) ?? null,
    active_skill: row.active_skill,
    mcp_server: row.mcp_server,
    carries_skill: row.carries_skill,
    carries_server: row.carries_server,
  };
}

async function causesOf(tx: TransactionSql, rows: Source[]): Promise<Map<string | null, Cause>> {
  const ids = [...new Set(rows.map(({ cause_id }) => cause_id))].filter((id) => id !== null);
  if (ids.length === 0) return new Map();
  const found = await tx<{ id: string; cause: Cause }[]>`
    select id, to_jsonb(known) - 'id' - 'team' as cause from failure_causes known where id = any(${ids}::uuid[])`;
  return new Map(found.map(({ id, cause }) => [id, cause]));
}

async function loadCalls(tx: TransactionSql, team: string, names: string[]): Promise<StoredCall[]> {
  const rows = await tx<(Source & { billing: StoredCall['billing'] | null })[]>`
    select id, session, "user", project, origin, timestamp, duration_ms, agent, parent_id, events, model, provider, partial, status,
      billed_calls->0->'billing' as billing, input_tokens::float8, cache_read_tokens::float8, cache_write_tokens::float8,
      cache_write_1h_tokens::float8, output_tokens::float8, reasoning_tokens::float8, cost_pico::text, usage_unknown,
      tool_call_count, failure_kind, routine, programs, cause_id, active_skill, mcp_server, carries_skill, carries_server
    from captures where session = any(${names}::text[]) and team = ${team} and ${tx.unsafe(IS_REAL)}`;
  const causes = await causesOf(tx, rows);
  for (const row of rows) if (row.cost_pico !== null) row.cost_pico = BigInt(row.cost_pico);
  return rows.map((row) => callOf(row, row.billing, causes));
}

function byTime(a: StoredCall, b: StoredCall): number {
  const tokens = ({ usage }: StoredCall): number => usage?.input_tokens ?? Number.MAX_SAFE_INTEGER;
  return a.timestamp.getTime() - b.timestamp.getTime() || tokens(a) - tokens(b) || (a.id < b.id ? -1 : 1);
}

/** What the analysis may change of a capture. */
type Derived = Pick<StoredCall, 'id' | 'active_skill' | 'mcp_server' | 'routine' | 'cause_id'>;

function derived({ id, active_skill, mcp_server, routine, cause_id }: StoredCall): Derived {
  return { id, active_skill, mcp_server, routine, cause_id };
}

function differs(call: StoredCall, was: Derived | undefined): boolean {
  return (
    call.active_skill !== was?.active_skill ||
    call.mcp_server !== was.mcp_server ||
    call.routine !== was.routine ||
    call.cause_id !== was.cause_id
  );
}

/** Adds a signal to each turn in which a review has found a correction. */
async function addCorrections(tx: TransactionSql, all: Turn<StoredCall>[]): Promise<void> {
  const byId = new Map(all.flatMap((turn) => (turn.prompt ? [[turnId(turn), turn] as const] : [])));
  const found = await tx<{ turn_id: string; skill: string | null }[]>`
    select turn_id, skill from reviews where turn_id = any(${[...byId.keys()]}::uuid[]) and correction is not null`;
  for (const { turn_id, skill } of found) {
    const turn = byId.get(turn_id);
    if (turn?.prompt) turn.signals.unshift({ kind: 'corrected', ...turn.prompt, skill });
  }
}

/**
 * Writes the rows, turns and signals of the sessions whose calls these are, which must have none yet. Returns what
 * has to change in their captures, and the other sessions that have a failure which has now turned out to recur.
 */
async function writeSessions(
  tx: TransactionSql,
  team: string,
  calls: StoredCall[],
  prices: Prices,
): Promise<{ changes: Derived[]; outdated: string[] }> {
  const before = calls.sort(byTime).map(derived);
  const analysed = [...groupBy(calls, ({ session }) => session).values()].map((own) => ({
    calls: own,
    turns: analyseSession(own, prices),
  }));
  const outdated = await markRecurring(tx, team, calls);
  const causes = causeRecorder(tx, team);
  for (const call of calls) {
    if (!call.cause) continue;
    call.cause_id = null;
    causes.assign(call, call.cause);
  }
  const changes = calls.filter((call, at) => differs(call, before[at])).map(derived);
  if (changes.length > 0) await causes.save();
  await addCorrections(
    tx,
    analysed.flatMap((session) => session.turns),
  );
  const rows = analysed.map((session) => sessionRows(team, session.calls, session.turns));
  await copyRows(
    tx,
    sessions,
    rows.map(({ session }) => session),
  );
  await copyRows(
    tx,
    turns,
    rows.flatMap((row) => row.turns),
  );
  await copyRows(
    tx,
    signals,
    rows.flatMap((row) => row.signals),
  );
  return { changes, outdated };
}

async function rewriteSessions(tx: TransactionSql, team: string, names: string[], prices: Prices): Promise<string[]> {
  const named = tx`session = any(${names}::text[]) and team = ${team}`;
  await tx`
    with sessions as (delete from sessions where ${named}), turns as (delete from turns where ${named}),
      signals as (delete from signals where ${named})
    delete from stale_sessions where ${named} and not reread`;
  const { changes, outdated } = await writeSessions(tx, team, await loadCalls(tx, team, names), prices);
  if (changes.length === 0) return outdated;
  const ids = changes.map(({ id }) => id);
  await addToRollups(tx, ids, -1);
  await tx`
    update captures set active_skill = change.active_skill, mcp_server = change.mcp_server,
      routine = change.routine, cause_id = change.cause_id
    from json_populate_recordset(null::captures, ${tx.json(changes)}::json) as change
    where captures.id = any(${ids}::uuid[]) and captures.id = change.id`;
  await addToRollups(tx, ids, 1);
  return outdated;
}

/** Writes these sessions' rows, turns and signals anew from their captures. The caller holds the team's lock. */
export async function analyseSessions(
  tx: TransactionSql,
  team: string,
  names: string[],
  prices: Prices,
): Promise<void> {
  const outdated = await rewriteSessions(tx, team, names, prices);
  if (outdated.length > 0) await rewriteSessions(tx, team, outdated, prices);
}

export async function markSessionsStale(tx: TransactionSql, team: string, names: string[]): Promise<void> {
  if (names.length === 0) return;
  await tx`insert into stale_sessions (team, session) select ${team}, unnest(${names}::text[]) on conflict do nothing`;
}

/**
 * For rows that are about to be stored. A session that begins among them is analysed now, which changes its rows in
 * memory and spares reading and rewriting them. One that goes on is marked as stale, since it is analysed whole.
 */
export async function analyseIncoming(
  tx: TransactionSql,
  team: string,
  incoming: CaptureRow[],
  prices: Prices,
): Promise<void> {
  const real = incoming.filter(({ run_id, origin }) => run_id === null && origin !== 'benchmark');
  if (real.length === 0) return;
  const found = await tx<{ name: string }[]>`
    select name from unnest(${[...new Set(real.map(({ session }) => session))]}::text[]) as name
    where exists (select from sessions where session = name and team = ${team} offset 0)
      or exists (select from stale_sessions where team = ${team} and reread in (false, true) and session = name offset 0)`;
  const begun = new Set(found.map(({ name }) => name));
  await markSessionsStale(tx, team, [...begun]);
  const rows = real.filter(({ session }) => !begun.has(session));
  if (rows.length === 0) return;
  const causes = await causesOf(tx, rows);
  const calls = rows.map((row) => callOf(row, row.billed_calls?.[0]?.billing, causes));
  const { changes, outdated } = await writeSessions(tx, team, calls, prices);
  const changed = new Map(changes.map((change) => [change.id, change]));
  for (const row of rows) Object.assign(row, changed.get(row.id));
  await markSessionsStale(tx, team, outdated);
}
