import { toUsd } from '@/core/prices/money';
import { LOADS_EXAMINED, type LoadFigures } from '@/core/skills/usage';
import { pg } from '@/db/client';

/** The most calls that are put down to one load. */
const LONGEST_WORK = 50;
/** As many ids as fit in a search of the captures. */
const FAILURES_NAMED = 25;

type Row = Omit<LoadFigures, 'last_loaded_at' | 'cost_per_load_usd'> & {
  skill: string;
  last: Date;
  pico: string | null;
};

/**
 * A load is one call of several, so what it leads to is read from its session: the calls from the load up to the
 * first that asks for no tool, which is the answer, or up to the next load.
 */
export async function loadFigures(teams: string[], skill: string | null): Promise<Map<string, LoadFigures>> {
  const rows = await pg()<Row[]>`
    with counted as (
      select skill, count(*)::int as loads, max(timestamp) as last from skill_loads
      where team = any(${teams}::text[]) ${skill === null ? pg()`` : pg()`and skill = ${skill}`} group by skill
    )
    select counted.*, figures.* from counted, lateral (
      select count(*)::int as examined, count(failure)::int as failed, avg(tokens)::float8 as tokens_per_load,
        round(avg(pico))::text as pico,
        coalesce((array_agg(failure order by load.timestamp desc) filter (where failure is not null))[:${FAILURES_NAMED}], '{}') as failing_captures
      from (
        select capture_id from skill_loads where skill = counted.skill and team = any(${teams}::text[])
        order by timestamp desc limit ${LOADS_EXAMINED}
      ) latest join captures load on load.id = capture_id, lateral (
        select (array_agg(id order by timestamp) filter (where failure_kind is not null))[1] as failure,
          sum(input_tokens + output_tokens) as tokens,
          case when every(cost_pico is not null or input_tokens is null) then sum(cost_pico) end as pico
        from (
          select *, count(*) filter (where tool_call_count = 0 or moved_on) over before as ends from (
            select id, timestamp, failure_kind, input_tokens, output_tokens, cost_pico, tool_call_count,
              id <> load.id and (select true from skill_loads where capture_id = id limit 1) is true as moved_on
            from captures
            where session = load.session and team = load.team and (timestamp > load.timestamp or id = load.id)
              and timestamp >= load.timestamp
            order by timestamp limit ${LONGEST_WORK}
          ) calls window before as (order by timestamp rows between unbounded preceding and 1 preceding)
        ) work where ends < 1 and not moved_on
      ) outcome
    ) figures`;
  return new Map(
    rows.map(({ skill, last, pico, ...figures }) => [
      skill,
      { ...figures, last_loaded_at: last.toISOString(), cost_per_load_usd: pico === null ? null : toUsd(BigInt(pico)) },
    ]),
  );
}
