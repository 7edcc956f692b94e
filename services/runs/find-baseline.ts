import { and, desc, eq, gt, inArray, isNull, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SCORE_STEP } from '@/core/comparisons/thresholds';
import { BASELINE_LIFE_MS, pinsOf } from '@/core/runs/pins';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import type { NewRun } from './create-run';
import { RUN_COLUMNS, type RunRow } from './run-rows';

/** The runs that make up a benchmark's history: not siblings, confirmations or candidates. */
export const IN_HISTORY = and(eq(runs.purpose, 'benchmark'), isNull(runs.variant));

/** Of the table named `alias`: the complete runs in the history of the outer `runs` row, before it or up to it. */
function history(alias: string, order: '<' | '<='): SQL {
  const run = sql.raw(alias);
  return sql`${run}.benchmark_id = runs.benchmark_id and ${run}.purpose = 'benchmark' and ${run}.variant is null
    and ${run}.status = 'complete' and ${run}.created_at <= runs.created_at
    and (${run}.created_at, ${run}.name) ${sql.raw(order)} (runs.created_at, runs.name)`;
}

/** A later run has not recovered: its comparison still leans to a regression, or its own baseline had the regression. */
const STILL_DOWN = sql`(
  coalesce(judged.outcome ->> 'leans_to', '') in ('regressed', 'cost_regression')
  or (later.origin = 'executed' and coalesce((judged.outcome ->> 'newly_failing')::int, 0) > 0)
  or (
    judged.outcome ->> 'verdict' in ('unchanged', 'inconclusive') and (judged.outcome ->> 'shared_prompts')::int > 0
    and its_baseline.id <> level.id and its_baseline.skills = fallen.skills
    and (
      level.skills <> fallen.skills or its_baseline.id = fallen.id
      or (its_baseline.summary ->> 'score')::float8 <= (level.summary ->> 'score')::float8 - ${SCORE_STEP}
    )
  )
)`;

/**
 * For a row of `runs`: a column of the regressed run whose regression still stands before it (`<`) or with it (`<=`), or
 * null. One stands until a later run is back at the level, or a person accepts it or a later run.
 */
export function standingRegression(column: 'id' | 'baseline_id' | 'skills', order: '<' | '<='): SQL<string | null> {
  return sql`(
    select fallen.${sql.raw(column)} from (
      select id, name, created_at, skills, baseline_id, accepted from runs as fallen
      where ${history('fallen', order)} and fallen.verdict in ('regressed', 'cost_regression')
      order by fallen.created_at desc, fallen.name desc limit 1
    ) as fallen
    join runs as level on level.id = fallen.baseline_id and level.status = 'complete' and level.team = runs.team
    where not fallen.accepted and not exists (
      select from runs as later
      left join comparisons as judged on judged.candidate_id = later.id and judged.baseline_id = later.baseline_id
      left join runs as its_baseline on its_baseline.id = later.baseline_id
      where ${history('later', order)} and (later.created_at, later.name) > (fallen.created_at, fallen.name)
        and (later.accepted or (judged.outcome is not null and ${STILL_DOWN} is not true))
    )
  )`;
}

/**
 * For a row of `runs` joined with its benchmark: the pinned baseline, else the run that a standing regression fell
 * from, else the last complete run before it. If that had the same skills and left newly failing prompts unconfirmed,
 * its own baseline takes its place, or running a broken skill twice would hide the fault.
 */
export const USUAL_BASELINE: SQL<string | null> = sql`coalesce(
  nullif(benchmarks.baseline_id, runs.id),
  ${standingRegression('baseline_id', '<')},
  (
    select coalesce((
      select level.id from comparisons as judged join runs as level on level.id = judged.baseline_id
      where (judged.candidate_id, judged.baseline_id) = (latest.id, latest.baseline_id)
        and latest.origin = 'executed' and latest.skills = runs.skills and not latest.accepted
        and judged.outcome ->> 'leans_to' = 'regressed' and (judged.outcome ->> 'newly_failing')::int > 0
        and level.team = runs.team and level.skills <> latest.skills
    ), latest.id)
    from (
      select id, baseline_id, origin, skills, accepted from runs as earlier
      where ${history('earlier', '<')} order by created_at desc, name desc limit 1
    ) as latest
  )
)`;

export async function usualBaselineOf({ id }: RunRow): Promise<string | null> {
  const [found] = await db()
    .select({ id: USUAL_BASELINE })
    .from(runs)
    .innerJoin(benchmarks, eq(benchmarks.id, runs.benchmark_id))
    .where(eq(runs.id, id));
  return found?.id ?? null;
}

/** Of the executed runs in benchmarks' histories that meet the condition. */
export async function newestCompleteRun(actor: Actor, condition: SQL | undefined): Promise<RunRow | null> {
  const complete = and(IN_HISTORY, eq(runs.status, 'complete'), eq(runs.origin, 'executed'));
  const [run] = await db()
    .select(RUN_COLUMNS)
    .from(runs)
    .where(and(readableTeams(actor, runs.team), complete, condition))
    .orderBy(desc(runs.created_at))
    .limit(1);
  return run ?? null;
}

/**
 * A run of the last week that has the same pins as this new one, to replay. The one with most of its trials is best, then
 * an earlier baseline, whose programs were the same too, then the newest.
 */
export async function storedBaselineFor({ benchmark_id, benchmark, skills }: NewRun): Promise<string | null> {
  const pins = pinsOf(
    benchmark,
    skills.map(({ id }) => id),
  );
  const covered = sql`least(${benchmark.prompts.length * benchmark.trials}, (select count(*) from trials
    join capture_contents using (capture_id) where run_id = runs.id and not errored and trial <= ${benchmark.trials}))`;
  const [found] = await db()
    .select({ id: runs.id })
    .from(runs)
    .where(
      and(
        eq(runs.benchmark_id, benchmark_id ?? sql`null`),
        gt(runs.created_at, new Date(Date.now() - BASELINE_LIFE_MS)),
        eq(runs.pins, pins),
        inArray(runs.purpose, ['benchmark', 'baseline']),
      ),
    )
    .orderBy(desc(covered), desc(eq(runs.purpose, 'baseline')), desc(runs.created_at))
    .limit(1);
  return found?.id ?? null;
}
