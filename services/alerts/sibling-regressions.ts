import { sql } from 'drizzle-orm';
import type { AlertDraft } from '@/core/alerts/alert';
import type { ComparisonOutcome } from '@/core/comparisons/comparison';
import { SCORE_STEP } from '@/core/comparisons/thresholds';
import { compareHref } from '@/core/links';
import { db } from '@/db/client';

type Fall = { id: string; team: string; name: string; path: string; outcome: ComparisonOutcome };

/**
 * A query for the runs of further agents and models that regressed against their own earlier run where the main run did
 * not. One is left out once that agent or model is back at its level, or a person has accepted a run since.
 */
export const SIBLING_REGRESSIONS = sql`
  select fallen.id, fallen.team, fallen.name, fallen.created_at, benchmarks.path, judged.outcome
  from comparisons as judged
  join runs as fallen on fallen.id = judged.candidate_id and fallen.purpose = 'benchmark' and fallen.variant not like '%no skills'
  join runs as main on main.group_id = fallen.group_id and main.purpose = 'benchmark' and main.variant is null
  join runs as level on level.id = main.baseline_id
  join runs as own on own.id = judged.baseline_id
    and (own.group_id, own.purpose, own.variant) = (level.group_id, level.purpose, fallen.variant)
  join benchmarks on benchmarks.id = fallen.benchmark_id
  where judged.outcome ->> 'verdict' in ('regressed', 'cost_regression')
    and coalesce(main.verdict, '') not in ('regressed', 'cost_regression')
    and not exists (
      select from runs as later
      where later.benchmark_id = fallen.benchmark_id and later.purpose = 'benchmark' and later.status = 'complete'
        and later.created_at >= main.created_at and (later.accepted or (
          later.variant = fallen.variant and later.group_id <> fallen.group_id
          and (later.summary ->> 'score')::float8 > (own.summary ->> 'score')::float8 - ${SCORE_STEP}
        ))
    )`;

export async function siblingAlerts(): Promise<AlertDraft[]> {
  const falls = await db().execute<Fall>(sql`${SIBLING_REGRESSIONS} and fallen.created_at > now() - interval '7 days'`);
  return falls.map(({ id, team, name, path, outcome }) => ({
    team,
    kind: 'regression',
    subject: id,
    title: `The run ${name} ${outcome.verdict === 'regressed' ? 'regressed' : 'has a cost regression'}`,
    text: [outcome.headline, outcome.evidence, `Benchmark: ${path}`].filter(Boolean).join(' '),
    path: compareHref({ baseline: outcome.baseline_id, candidate: id }),
  }));
}
