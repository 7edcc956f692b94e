import type { TransactionSql } from 'postgres';
import { isLog } from '@/core/capture/record';
import { groupBy } from '@/core/group-by';
import type { PreparedCapture } from './prepared-capture';

/**
 * A call in an agent's log comes without its history, so a skill shows only where it is loaded. The session's later
 * calls are put down to it, as they are where the history is there to read.
 */
export async function carrySkills(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<void> {
  const logged = captures
    .filter(({ row, content, session_given }) => isLog(row.origin) && session_given && content !== null)
    .sort((a, b) => +a.row.timestamp - +b.row.timestamp);
  if (logged.length === 0) return;
  const sessions = groupBy(logged, ({ row }) => row.session);
  const starts = [...sessions].map(([session, [first]]) => ({ session, at: first?.row.timestamp.toISOString() }));
  const earlier = await tx<{ session: string; active_skill: string | null }[]>`
    select start.session, active_skill
    from json_to_recordset(${tx.json(starts)}::json) as start(session text, at timestamptz), lateral (
      select active_skill from captures where session = start.session and team = ${team} and timestamp <= start.at
      order by timestamp desc limit 1
    ) latest`;
  const inUse = new Map(earlier.map(({ session, active_skill }) => [session, active_skill]));

  for (const capture of logged) {
    const { row, cause } = capture;
    const skill = inUse.get(row.session) ?? null;
    if (cause && cause.kind !== 'provider') capture.cause = { ...cause, skill: cause.skill ?? skill };
    row.active_skill ??= skill;
    inUse.set(row.session, row.active_skill);
  }
}
