import { and, eq, gt, inArray, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { AlertDraft } from '@/core/alerts/alert';
import type { ComparisonOutcome } from '@/core/comparisons/comparison';
import { SCORE_STEP } from '@/core/comparisons/thresholds';
import { compareHref, runHref } from '@/core/links';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { comparisons } from '@/db/schema/comparisons';
import { runs } from '@/db/schema/runs';
import { judgeImportedRuns } from '@/services/comparisons/history-verdicts';
import { closeAlerts } from '@/services/end-alerts';
import { IN_HISTORY, standingRegression } from '@/services/runs/find-baseline';

type RegressedRun = {
  id: string;
  team: string;
  name: string;
  verdict: string | null;
  baseline_id: string | null;
  /** The benchmark's file. */
  path: string | null;
  outcome: ComparisonOutcome | null;
};

/**
 * A query for the runs of further agents and models that regressed against their own earlier run where the main run did
 * not. One is left out once that agent or model is back at its level, or a person has accepted a run since.
 */
const SIBLING_REGRESSIONS = sql`
  select sibling.id, sibling.team, sibling.name, sibling.created_at, benchmarks.path, judged.outcome
  from comparisons as judged
  join runs as sibling on sibling.id = judged.candidate_id and sibling.purpose = 'benchmark' and sibling.variant not like '%no skills'
  join runs as main on main.group_id = sibling.group_id and main.purpose = 'benchmark' and main.variant is null
  join runs as level on level.id = main.baseline_id
  join runs as own on own.id = judged.baseline_id
    and (own.group_id, own.purpose, own.variant) = (level.group_id, level.purpose, sibling.variant)
  join benchmarks on benchmarks.id = sibling.benchmark_id
  where judged.outcome ->> 'verdict' in ('regressed', 'cost_regression')
    and coalesce(main.verdict, '') not in ('regressed', 'cost_regression')
    and not exists (
      select from runs as later
      where later.benchmark_id = sibling.benchmark_id and later.purpose = 'benchmark' and later.status = 'complete'
        and later.created_at >= main.created_at and (later.accepted or (
          later.variant = sibling.variant and later.group_id <> sibling.group_id
          and (later.summary ->> 'score')::float8 > (own.summary ->> 'score')::float8 - ${SCORE_STEP}
        ))
    )`;

/** The run or its baseline was deleted, or it has been judged again and found sound. A null verdict is still to come. */
const REGRESSION_WITHDRAWN: SQL = sql`not exists (
  select from runs where runs.id = case when alerts.kind = 'regression' then alerts.subject::uuid end
    and (variant is null or confirm_flips) and coalesce(verdict in ('regressed', 'cost_regression'), baseline_id is not null or origin = 'imported')
)`;

/** Closes the alerts of benchmarks that are back at their level, or whose new level was accepted. */
export async function closeEndedRegressions(): Promise<void> {
  const ended = sql`exists (
    select from runs as alerted, lateral (
      select * from runs where benchmark_id = alerted.benchmark_id and ${IN_HISTORY} and status = 'complete'
      order by created_at desc, name desc limit 1
    ) as runs
    where alerted.id = case when alerts.kind = 'regression' then alerts.subject::uuid end
      and alerted.variant is null and ${standingRegression('id', '<=')} is null
  )`;
  await closeAlerts(
    'regression',
    sql`(${ended} or ${REGRESSION_WITHDRAWN}) and subject not in (select id::text from (${SIBLING_REGRESSIONS}) as siblings)`,
  );
}

/** A regression that is only run again raises nothing new, and a sibling's verdict against the main run is no regression. */
async function newRegressions(actor: Actor): Promise<RegressedRun[]> {
  const isRecent = and(gt(runs.created_at, sql`now() - interval '7 days'`), eq(runs.purpose, 'benchmark'));
  const isNew = sql`${standingRegression('skills', '<')} is distinct from ${runs.skills}`;
  const isOwnChange = sql`(${runs.variant} is null or ${runs.confirm_flips})`;
  await judgeImportedRuns(actor, isRecent);
  const { id, team, name, verdict, baseline_id } = runs;
  return db()
    .select({ id, team, name, verdict, baseline_id, path: benchmarks.path, outcome: comparisons.outcome })
    .from(runs)
    .leftJoin(benchmarks, eq(benchmarks.id, runs.benchmark_id))
    .leftJoin(comparisons, and(eq(comparisons.candidate_id, id), eq(comparisons.baseline_id, baseline_id)))
    .where(and(isRecent, inArray(verdict, ['regressed', 'cost_regression']), isOwnChange, isNew));
}

async function siblingRegressions(): Promise<RegressedRun[]> {
  const rows = await db().execute<Pick<RegressedRun, 'id' | 'team' | 'name' | 'path'> & { outcome: ComparisonOutcome }>(
    sql`${SIBLING_REGRESSIONS} and sibling.created_at > now() - interval '7 days'`,
  );
  return rows.map((row) => ({ ...row, verdict: row.outcome.verdict, baseline_id: row.outcome.baseline_id }));
}

export async function regressionAlerts(actor: Actor): Promise<AlertDraft[]> {
  const found = [...(await newRegressions(actor)), ...(await siblingRegressions())];
  return found.map((run) => ({
    team: run.team,
    kind: 'regression',
    subject: run.id,
    title: `The run ${run.name} ${run.verdict === 'regressed' ? 'regressed' : 'has a cost regression'}`,
    text: [run.outcome?.headline, run.outcome?.evidence, run.path && `Benchmark: ${run.path}`]
      .filter(Boolean)
      .join(' '),
    path: run.baseline_id ? compareHref({ baseline: run.baseline_id, candidate: run.id }) : runHref(run.id),
  }));
}
