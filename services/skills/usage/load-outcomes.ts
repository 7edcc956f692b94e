import type { PendingQuery, Row } from 'postgres';
import type { LoadOutcome } from '@/core/sessions/version-use';
import { pg } from '@/db/client';

export type StoredOutcome = LoadOutcome & { skill: string; version_id: string | null };

/** An interruption or a correction is told by the next turn's first call, and is about the work before that. */
const TOLD_LATER = ['interrupted', 'corrected'];

/** The order of a session's calls. */
function place(table: string): PendingQuery<Row[]> {
  return pg().unsafe(`(${table}.timestamp, coalesce(${table}.input_tokens, 0), ${table}.id)`);
}

/**
 * What came of these rows of `skill_loads`, newest first. The calls whose `active_skill` is a skill are shared out
 * among its loads in their session: each belongs to the latest load before it.
 */
export function loadOutcomes(loads: PendingQuery<Row[]>): Promise<StoredOutcome[]> {
  return pg()<StoredOutcome[]>`
    select load.skill, load.version_id, first.team, first.session, work.*, array(
      select distinct kind from signals
      where session = first.session and team = first.team and skill = load.skill
        and case when kind = any(${TOLD_LATER}::text[])
          then timestamp > first.timestamp and timestamp <= coalesce(next.timestamp, 'infinity')
          else timestamp >= first.timestamp and timestamp < coalesce(next.timestamp, 'infinity') end
    ) as signals
    from (${loads}) load join captures first on first.id = load.capture_id
    left join lateral (
      select timestamp, input_tokens, id from captures later
      where session = first.session and team = first.team and timestamp >= first.timestamp and ${place('later')} > ${place('first')}
        and (select true from skill_loads where capture_id = later.id and skill = load.skill)
      order by timestamp, coalesce(input_tokens, 0), id limit 1
    ) next on true, lateral (
      select count(*)::int as calls, case when count(*) = 0 then 0 else sum(cost_pico) / 1e12 end::float8 as cost_usd,
        (array_agg(id order by timestamp) filter (where failure_kind is not null and not routine))[1] as failure,
        coalesce(array_agg(cause_id) filter (where cause_id is not null and not routine), '{}') as causes
      from captures call
      where session = first.session and team = first.team and active_skill = load.skill
        and timestamp between first.timestamp and coalesce(next.timestamp, 'infinity')
        and ${place('call')} >= ${place('first')} and (next.id is null or ${place('call')} < ${place('next')})
    ) work
    order by first.timestamp desc`;
}

type LatestOutcome = Pick<StoredOutcome, 'skill' | 'calls' | 'cost_usd' | 'failure'>;

/**
 * The calls and failures of the latest `limit` loads of each skill, shared out in the same way. Each later load of a
 * session is among them too, so this reads a fraction of what `loadOutcomes` does.
 */
export function latestOutcomes(teams: string[], skills: string[], limit: number): Promise<LatestOutcome[]> {
  return pg()<LatestOutcome[]>`
    select skill, work.* from (
      select load.skill, first.team, first.session, first.timestamp, first.input_tokens, first.id,
        lead(first.timestamp) over loads as next_timestamp, lead(coalesce(first.input_tokens, 0)) over loads as next_tokens,
        lead(first.id) over loads as next_id
      from unnest(${skills}::text[]) as wanted(skill), lateral (
        select * from skill_loads where skill = wanted.skill and team = any(${teams}::text[]) order by timestamp desc limit ${limit}
      ) load join captures first on first.id = load.capture_id
      window loads as (partition by first.session, first.team, load.skill order by ${place('first')})
    ) first, lateral (
      select count(*)::int as calls, case when count(*) = 0 then 0 else sum(cost_pico) / 1e12 end::float8 as cost_usd,
        (array_agg(id order by timestamp) filter (where failure_kind is not null and not routine))[1] as failure
      from captures call
      where session = first.session and team = first.team and active_skill = first.skill
        and timestamp between first.timestamp and coalesce(next_timestamp, 'infinity')
        and ${place('call')} >= ${place('first')}
        and (next_id is null or ${place('call')} < (next_timestamp, next_tokens, next_id))
    ) work
    order by first.timestamp desc`;
}
