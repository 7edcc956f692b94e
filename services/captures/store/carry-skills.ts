import type { TransactionSql } from 'postgres';
import { isLog } from '@/core/capture/record';
import type { CostKeys } from '@/core/costs/cost-keys';
import { groupBy } from '@/core/group-by';
import type { PreparedCapture } from './prepared-capture';

/**
 * A call in an agent's log comes without its history, so a skill or an MCP server shows only where it is called. The
 * session's later calls are put down to it, as they are where the history is there to read.
 */
export async function carrySkills(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<void> {
  const logged = captures
    .filter(({ row, content, session_given }) => isLog(row.origin) && session_given && content !== null)
    .sort((a, b) => +a.row.timestamp - +b.row.timestamp);
  if (logged.length === 0) return;
  const sessions = groupBy(logged, ({ row }) => row.session);
  const starts = [...sessions].map(([session, [first]]) => ({ session, at: first?.row.timestamp.toISOString() }));
  const earlier = await tx<({ session: string } & CostKeys)[]>`
    select start.session, active_skill, mcp_server
    from json_to_recordset(${tx.json(starts)}::json) as start(session text, at timestamptz), lateral (
      select active_skill, mcp_server from captures
      where session = start.session and team = ${team} and timestamp <= start.at
      order by timestamp desc limit 1
    ) latest`;
  const inUse = new Map<string, Partial<CostKeys>>(earlier.map((keys) => [keys.session, keys]));

  for (const capture of logged) {
    const { row, cause } = capture;
    const { active_skill: skill = null, mcp_server = null } = inUse.get(row.session) ?? {};
    if (cause && cause.kind !== 'provider') capture.cause = { ...cause, skill: cause.skill ?? skill };
    row.active_skill ??= skill;
    row.mcp_server ??= mcp_server;
    inUse.set(row.session, row);
  }
}
