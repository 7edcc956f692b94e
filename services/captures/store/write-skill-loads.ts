import type { TransactionSql } from 'postgres';
import { groupBy } from '@/core/group-by';
import type { SkillEventKind } from '@/core/skills/loads';
import { copyRows } from '@/db/copy-rows';
import { skillEvents, skillLoads } from '@/db/schema/skill-loads';
import { markSessionsStale } from '@/services/captures/analysis/analyse-sessions';
import { adjustRollups } from '@/services/captures/rollups/rollups';
import type { PreparedCapture } from './prepared-capture';

/** A load, or an event about one. */
interface Entry {
  id: string;
  parent_id: string | null;
  session: string;
  agent: string | null;
  skill: string;
  kind: SkillEventKind | 'load';
  by_reading: boolean;
  text_capture_id: string | null;
}

/** A load that failed was none, and neither is a read by an agent that edits the skill in the same session. */
function falseLoads(entries: Entry[]): Entry[] {
  const failed = new Set(entries.flatMap(({ kind, parent_id }) => (kind === 'failed' ? parent_id : [])));
  const isEdited = entries.some(({ kind }) => kind === 'edited');
  return entries.filter(({ id, kind, by_reading }) => kind === 'load' && (failed.has(id) || (isEdited && by_reading)));
}

/** The loads whose text is in another capture than they say. It is the first that their agent got from the load on. */
function changedTexts(entries: Entry[]): Entry[] {
  const waiting = new Map<string | null, Entry>();
  return entries.flatMap((entry) => {
    if (entry.kind === 'load') waiting.set(entry.agent, entry);
    const load = waiting.get(entry.agent);
    if (!load || (entry.kind !== 'text' && entry.kind !== 'partial_text')) return [];
    waiting.delete(entry.agent);
    return load.text_capture_id === entry.id ? [] : { ...load, text_capture_id: entry.id };
  });
}

/** Takes back loads, and the calls that were put down to them alone. Captures in `unsummed` are not in the rollups. */
async function withdraw(tx: TransactionSql, team: string, loads: Entry[], unsummed: Set<string>): Promise<void> {
  const gone = tx`json_to_recordset(${JSON.stringify(loads)}::text::json) as gone(id uuid, session text, skill text)`;
  await tx`delete from skill_loads using ${gone} where capture_id = gone.id and skill_loads.skill = gone.skill`;
  const calls = await tx<{ id: string }[]>`
    select distinct call.id from ${gone} join captures load on load.id = gone.id
      join captures call on call.session = gone.session and call.team = ${team} and call.timestamp >= load.timestamp
    where call.active_skill = gone.skill and not exists (
      select from captures earlier join skill_loads on capture_id = earlier.id and skill_loads.skill = gone.skill
      where earlier.session = gone.session and earlier.team = ${team} and earlier.timestamp <= call.timestamp)`;
  const ids = calls.map(({ id }) => id);
  const summed = ids.filter((id) => !unsummed.has(id));
  await adjustRollups(tx, summed, -1);
  await tx`update captures set active_skill = null, carries_skill = true where id = any(${ids}::uuid[])`;
  await adjustRollups(tx, summed, 1);
  await markSessionsStale(tx, team, [...new Set(loads.map(({ session }) => session))]);
}

/**
 * Stores the loads of one team's captures, which are stored but not in the rollups. What came of a load may be told by a
 * later capture, and either may arrive first, so the loads of their sessions are then decided again.
 */
export async function writeSkillLoads(tx: TransactionSql, captures: PreparedCapture<unknown>[]): Promise<void> {
  const found = captures.flatMap(({ row: { id, team, timestamp }, loads }) =>
    loads.map((load) => ({ capture_id: id, team, timestamp, ...load })),
  );
  const team = found[0]?.team;
  if (team === undefined) return;
  const ids = [...new Set(found.map(({ capture_id }) => capture_id))];
  const loads = found.flatMap(({ event, by_reading = false, ...load }) =>
    event ? [] : { ...load, by_reading, text_capture_id: null, unmatched: false, version_id: null },
  );
  const events = found.flatMap(({ event: kind, text_hash = null, ...rest }) =>
    kind ? { ...rest, kind, text_hash } : [],
  );
  await tx`delete from skill_events where capture_id = any(${ids}::uuid[])`;
  await copyRows(tx, skillLoads, loads);
  await copyRows(tx, skillEvents, events);

  const entries = await tx<Entry[]>`
    select id, parent_id, session, agent, entry.* from captures, lateral (
      select skill, 'load' as kind, by_reading, text_capture_id from skill_loads where capture_id = id
      union all select skill, kind, false, null from skill_events where capture_id = id
    ) entry
    where session = any(array(select distinct session from captures where id = any(${ids}::uuid[]))) and team = ${team}
    order by timestamp, input_tokens, id, kind <> 'load'`;
  const groups = [...groupBy(entries, ({ session, skill }) => `${session}\0${skill}`).values()];
  const withdrawn = new Set(groups.flatMap(falseLoads));
  if (withdrawn.size > 0) await withdraw(tx, team, [...withdrawn], new Set(captures.map(({ row }) => row.id)));
  const changed = groups.flatMap((group) => changedTexts(group.filter((entry) => !withdrawn.has(entry))));
  if (changed.length === 0) return;
  await tx`
    update skill_loads set text_capture_id = change.text_capture_id, unmatched = true
    from json_to_recordset(${JSON.stringify(changed)}::text::json) as change(id uuid, skill text, text_capture_id uuid)
    where capture_id = change.id and skill_loads.skill = change.skill`;
}
