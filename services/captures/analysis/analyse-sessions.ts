import type { TransactionSql } from 'postgres';
import { groupBy } from '@/core/group-by';
import type { PriceOverride } from '@/core/prices/price-override';
import type { Usage } from '@/core/records/capture';
import { analyseSession } from '@/core/sessions/analyse-session';
import type { Turn } from '@/core/sessions/session';
import { copyRows } from '@/db/copy-rows';
import { sessions, signals, turns } from '@/db/schema/sessions';
import { usageOf } from '@/services/captures/query/usage-only-record';
import { adjustRollups, IS_REAL } from '@/services/captures/rollups/rollups';
import { causeRecorder } from '@/services/captures/store/record-causes';
import { markRecurring } from './recurring-failures';
import { type StoredCall, sessionRows, turnId } from './session-rows';

type Selected = Omit<StoredCall, 'usage' | 'cost_pico'> & Record<keyof Usage, number | null> & { cost: string | null };

async function loadCalls(tx: TransactionSql, team: string, names: string[]): Promise<StoredCall[]> {
  const rows = await tx<Selected[]>`
    select id, session, "user", project, origin, timestamp, duration_ms, agent, parent_id, events, model, provider, partial, status,
      billed_calls->0->'billing' as billing, input_tokens::float8, cache_read_tokens::float8, cache_write_tokens::float8,
      cache_write_1h_tokens::float8, output_tokens::float8, reasoning_tokens::float8, cost_pico::text as cost, usage_unknown,
      tool_call_count, failure_kind, routine, programs, cause_id, active_skill, mcp_server, carries_skill, carries_server,
      (select to_jsonb(known) - 'id' - 'team' from failure_causes known where known.id = cause_id) as cause
    from captures where session = any(${names}::text[]) and team = ${team} and ${tx.unsafe(IS_REAL)}
    order by timestamp, captures.input_tokens, id`;
  return rows.map((row) =>
    Object.assign(row, {
      usage: usageOf(row),
      cost_pico: row.cost === null ? null : BigInt(row.cost),
      billing: row.billing ?? undefined,
    }),
  );
}

/** What the analysis may change of a capture. */
function derived({
  id,
  active_skill,
  mcp_server,
  routine,
  cause_id,
}: StoredCall): Record<string, string | boolean | null> {
  return { id, active_skill, mcp_server, routine, cause_id };
}

/** Saves what has changed of the calls since `before` was taken. */
async function updateCalls(tx: TransactionSql, team: string, calls: StoredCall[], before: string[]): Promise<void> {
  const causes = causeRecorder(tx, team);
  for (const call of calls) {
    if (!call.cause) continue;
    call.cause_id = null;
    causes.assign(call, call.cause);
  }
  const changed = calls.map(derived).filter((row, at) => JSON.stringify(row) !== before[at]);
  if (changed.length === 0) return;
  const ids = changed.map(({ id }) => id as string);
  await causes.save();
  await adjustRollups(tx, ids, -1);
  await tx`
    update captures set active_skill = change.active_skill, mcp_server = change.mcp_server,
      routine = change.routine, cause_id = change.cause_id
    from json_populate_recordset(null::captures, ${tx.json(changed)}::json) as change
    where captures.id = any(${ids}::uuid[]) and captures.id = change.id`;
  await adjustRollups(tx, ids, 1);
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

/** Returns the other sessions that have a failure which has now turned out to recur. */
async function rewriteSessions(
  tx: TransactionSql,
  team: string,
  names: string[],
  prices: Record<string, PriceOverride>,
): Promise<string[]> {
  const calls = await loadCalls(tx, team, names);
  const before = calls.map((call) => JSON.stringify(derived(call)));
  const analysed = [...groupBy(calls, ({ session }) => session).values()].map((own) => ({
    calls: own,
    turns: analyseSession(own, prices),
  }));
  const outdated = await markRecurring(tx, team, calls);
  await updateCalls(tx, team, calls, before);
  await addCorrections(
    tx,
    analysed.flatMap((session) => session.turns),
  );
  const rows = analysed.map((session) => sessionRows(team, session.calls, session.turns));

  const named = tx`session = any(${names}::text[]) and team = ${team}`;
  await tx`
    with sessions as (delete from sessions where ${named}), turns as (delete from turns where ${named}),
      signals as (delete from signals where ${named})
    delete from stale_sessions where ${named} and not reread`;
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
  return outdated;
}

/** Writes these sessions' rows, turns and signals anew from their captures. The caller holds the team's lock. */
export async function analyseSessions(
  tx: TransactionSql,
  team: string,
  names: string[],
  prices: Record<string, PriceOverride>,
): Promise<void> {
  const outdated = await rewriteSessions(tx, team, names, prices);
  if (outdated.length > 0) await rewriteSessions(tx, team, outdated, prices);
}
