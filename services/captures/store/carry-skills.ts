import type { TransactionSql } from 'postgres';
import type { CostKeys } from '@/core/costs/cost-keys';
import type { Cause } from '@/core/failures/cause';
import { groupBy } from '@/core/group-by';
import { isLog } from '@/core/records/record';
import type { CaptureRow } from '@/db/schema/captures';
import { adjustRollups } from '@/services/captures/rollups/rollups';
import type { PreparedCapture } from './prepared-capture';
import type { CauseRecorder } from './record-causes';

type Call = CostKeys &
  Pick<CaptureRow, 'id' | 'session' | 'timestamp' | 'carries_skill' | 'carries_server' | 'failure_kind' | 'cause_id'>;

const COLUMNS = `id, session, timestamp, active_skill, mcp_server, carries_skill, carries_server, failure_kind, cause_id`;

/** In each session, the last stored call before the batch's, and the later ones that can affect them or be affected. */
function storedAround(tx: TransactionSql, team: string, rows: Call[]): Promise<Call[]> {
  const spans = [...groupBy(rows, ({ session }) => session)].map(([session, calls]) => ({
    name: session,
    first: calls[0]?.timestamp.toISOString(),
    last: calls.some((call) => call.active_skill ?? call.mcp_server)
      ? 'infinity'
      : calls.at(-1)?.timestamp.toISOString(),
  }));
  const calls = tx`select ${tx.unsafe(COLUMNS)} from captures where session = span.name and team = ${team}`;
  return tx<Call[]>`
    select found.* from json_to_recordset(${tx.json(spans)}::json) as span(name text, first timestamptz, last timestamptz),
    lateral (
      (${calls} and timestamp <= span.first order by timestamp desc limit 1)
      union all (${calls} and timestamp > span.first and timestamp <= span.last)
    ) found`;
}

/**
 * Whether a failure cause names the active skill. A provider's error does not, nor does a cause with no stored text.
 */
function takesSkill(cause: Cause | null | undefined): cause is Cause {
  return cause?.kind !== 'provider' && Boolean(cause?.example);
}

async function updateStored(tx: TransactionSql, calls: Call[], causes: CauseRecorder): Promise<void> {
  const failing = calls.filter(({ cause_id, carries_skill }) => cause_id && carries_skill);
  const known = await tx<(Cause & { id: string })[]>`
    select id, kind, tool, error, assertion, skill, example from failure_causes
    where id = any(${failing.map(({ cause_id }) => cause_id)}::uuid[])`;
  const byId = new Map<string | null, Cause>(known.map(({ id, ...cause }) => [id, cause]));
  for (const call of failing) {
    const cause = byId.get(call.cause_id);
    if (!takesSkill(cause)) continue;
    call.cause_id = null;
    causes.assign(call, { ...cause, skill: call.active_skill });
  }
  const ids = calls.map(({ id }) => id);
  await adjustRollups(tx, ids, -1);
  await tx`
    update captures set active_skill = change.active_skill, mcp_server = change.mcp_server, cause_id = change.cause_id
    from json_populate_recordset(null::captures, ${JSON.stringify(calls)}::text::json) as change
    where captures.id = any(${ids}::uuid[]) and captures.id = change.id`;
  await adjustRollups(tx, ids, 1);
}

/**
 * Carries the active skill and MCP server forward through a session that was imported from an agent's log. A logged
 * call has no history, so a skill or server shows only in the call that uses it. Later calls are attributed to it too,
 * as they are for gateway traffic, even if they were stored first.
 */
export async function carrySkills(
  tx: TransactionSql,
  team: string,
  captures: PreparedCapture[],
  causes: CauseRecorder,
): Promise<void> {
  const logged = captures.filter(({ row, session_given }) => session_given && isLog(row.origin));
  if (logged.length === 0) return;
  const incoming = new Map<Call, PreparedCapture>(logged.map((capture) => [capture.row, capture]));
  const byTime = (a: Call, b: Call): number => +a.timestamp - +b.timestamp;
  const rows = [...incoming.keys()].sort(byTime);
  for (const row of rows)
    [row.carries_skill, row.carries_server] = [row.active_skill === null, row.mcp_server === null];

  const inUse = new Map<string, CostKeys>();
  const changed: Call[] = [];
  for (const call of [...(await storedAround(tx, team, rows)), ...rows].sort(byTime)) {
    const earlier = inUse.get(call.session) ?? call;
    inUse.set(call.session, call);
    const active_skill = call.carries_skill ? earlier.active_skill : call.active_skill;
    const mcp_server = call.carries_server ? earlier.mcp_server : call.mcp_server;
    if (active_skill === call.active_skill && mcp_server === call.mcp_server) continue;
    Object.assign(call, { active_skill, mcp_server });
    const capture = incoming.get(call);
    if (!capture) changed.push(call);
    else if (call.carries_skill && takesSkill(capture.cause)) capture.cause = { ...capture.cause, skill: active_skill };
  }
  if (changed.length > 0) await updateStored(tx, changed, causes);
}
