import type { TransactionSql } from 'postgres';
import { isShellTool, SHELL_TOOLS } from '@/core/clients/shell-programs';
import { groupBy } from '@/core/group-by';
import { RECURS_IN_SESSIONS, recurrenceOf } from '@/core/sessions/repeated-failures';
import { storableJson } from '@/core/text';
import { IS_REAL } from '@/services/captures/rollups/rollups';
import type { StoredCall } from './session-rows';

/** So many of a group's captures are enough to find a few sessions among them. */
const SAMPLE = 300;

function keyOf(call: StoredCall): string | null {
  const recurrence = recurrenceOf(call);
  if (!recurrence || !call.cause) return null;
  const { kind, error, category, tool } = call.cause;
  const tools = isShellTool(tool) ? SHELL_TOOLS : [tool ?? ''];
  return JSON.stringify(storableJson({ kind, error, category, tools, ...recurrence }));
}

/**
 * Takes `routine` from those of these analysed calls whose failure recurs across sessions. Returns the other sessions
 * in which such a failure is still stored as routine, and that are not waiting to be analysed anyway.
 */
export async function markRecurring(tx: TransactionSql, team: string, calls: StoredCall[]): Promise<string[]> {
  const groups = [...groupBy(calls, keyOf)].flatMap(([key, same]) => (key === null ? [] : { key, same }));
  if (groups.length === 0) return [];
  const wanted = groups.map(({ key }, at) => ({ ...JSON.parse(key), at }));
  const elsewhere = await tx<{ at: number; session: string; outdated: boolean }[]>`
    select distinct wanted.at, met.session,
      met.routine and not exists (select from stale_sessions where team = ${team} and session = met.session) as outdated
    from json_to_recordset(${tx.json(wanted)}::json)
      as wanted(at int, kind text, error text, category text, tools text[], skill text, day timestamp)
    join failure_causes known on known.team = ${team} and known.kind = wanted.kind and known.error = wanted.error
      and known.category is not distinct from wanted.category and coalesce(known.tool, '') = any(wanted.tools),
    lateral (
      select session, routine from captures
      where cause_id = known.id and ${tx.unsafe(IS_REAL)} and (wanted.skill is null or active_skill = wanted.skill)
        and timestamp >= coalesce(wanted.day at time zone 'UTC', '-infinity')
        and timestamp < coalesce((wanted.day + interval '1 day') at time zone 'UTC', 'infinity')
        and session <> all(${[...new Set(calls.map(({ session }) => session))]}::text[])
      limit ${SAMPLE}) as met`;
  const byGroup = groupBy(elsewhere, ({ at }) => at);
  const outdated = groups.flatMap(({ same }, at) => {
    const others = byGroup.get(at) ?? [];
    if (new Set([...same, ...others].map(({ session }) => session)).size < RECURS_IN_SESSIONS) return [];
    for (const call of same) call.routine = false;
    return others.flatMap(({ session, outdated }) => (outdated ? session : []));
  });
  return [...new Set(outdated)];
}
