import { and, eq, gt, inArray, notInArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { AlertDraft } from '@/core/alerts/alert';
import { batchesOf } from '@/core/batches';
import { alertSubject } from '@/core/costs/budget';
import { formatSpentOf, formatUsd } from '@/core/format/money';
import { compareHref, proposalHref, runHref, teamCostsHref } from '@/core/links';
import { excerpt, storableText } from '@/core/text';
import { formatMonth } from '@/core/time/time';
import { db } from '@/db/client';
import { alerts } from '@/db/schema/alerts';
import { benchmarks } from '@/db/schema/benchmarks';
import { comparisons } from '@/db/schema/comparisons';
import { proposals } from '@/db/schema/proposals';
import { runs } from '@/db/schema/runs';
import { authorizeAdmin } from '@/services/authorize';
import { closeEndedBudgetAlerts, listBudgets } from '@/services/budgets/budgets';
import { judgeImportedRuns } from '@/services/comparisons/history-verdicts';
import { endAlerts } from '@/services/end-alerts';
import { IN_HISTORY, standingRegression } from '@/services/runs/find-baseline';
import { closeAlerts, REGRESSION_WITHDRAWN } from './close-alerts';
import { loadWebhooks } from './deliver-alerts';
import { SIBLING_REGRESSIONS, siblingAlerts } from './sibling-regressions';

const BATCH = 500;

/** Raises those that have not been raised before. */
export async function raise(drafts: AlertDraft[]): Promise<void> {
  const { own, server } = await loadWebhooks();
  const rows = drafts.map((draft) => ({
    ...draft,
    title: storableText(excerpt(draft.title, 200)),
    text: storableText(excerpt(draft.text, 500)),
    delivery: server || own.has(draft.team) ? ('pending' as const) : ('none' as const),
  }));
  for (const batch of batchesOf(rows, BATCH)) await db().insert(alerts).values(batch).onConflictDoNothing();
}

/** Spend that jumps past several thresholds raises the highest alone. A new amount starts afresh. */
async function budgetAlerts(actor: Actor): Promise<AlertDraft[]> {
  return (await listBudgets(actor)).items
    .filter(({ reached }) => reached !== null)
    .map(({ team, from, tz, reached, monthly_usd, spent_usd, forecast_usd }) => ({
      team,
      kind: 'budget',
      subject: alertSubject({ from, monthly_usd }, reached),
      title: `Spend has reached ${reached}% of the budget for ${formatMonth(from)}`,
      text: `${formatSpentOf(spent_usd, monthly_usd)} is spent, and the forecast for the month is ${formatUsd(forecast_usd)}.`,
      path: teamCostsHref({ team, from, tz }),
    }));
}

/** Closes the alerts of benchmarks that are back at their level, or whose new level was accepted. */
async function closeEndedRegressions(): Promise<void> {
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
    sql`(${ended} or ${REGRESSION_WITHDRAWN}) and subject not in (select id::text from (${SIBLING_REGRESSIONS}) as falls)`,
  );
}

/** A regression that is only run again raises nothing new, and a sibling's verdict against the main run is no regression. */
async function regressionAlerts(actor: Actor): Promise<AlertDraft[]> {
  const isRecent = and(gt(runs.created_at, sql`now() - interval '7 days'`), eq(runs.purpose, 'benchmark'));
  const isNew = sql`${standingRegression('skills', '<')} is distinct from ${runs.skills}`;
  const isOwnChange = sql`(${runs.variant} is null or ${runs.confirm_flips})`;
  await judgeImportedRuns(actor, isRecent);
  const { id, team, name, verdict, baseline_id } = runs;
  const found = await db()
    .select({ id, team, name, verdict, baseline_id, path: benchmarks.path, outcome: comparisons.outcome })
    .from(runs)
    .leftJoin(benchmarks, eq(benchmarks.id, runs.benchmark_id))
    .leftJoin(comparisons, and(eq(comparisons.candidate_id, id), eq(comparisons.baseline_id, baseline_id)))
    .where(and(isRecent, inArray(verdict, ['regressed', 'cost_regression']), isOwnChange, isNew));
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

/** Closes the alerts of proposals that no longer wait. */
async function proposalAlerts(): Promise<AlertDraft[]> {
  const { id, team, skill, rationale } = proposals;
  const waits = eq(proposals.status, 'pending');
  const waiting = db()
    .select({ id: sql`${id}::text` })
    .from(proposals)
    .where(waits);
  await endAlerts('proposal', notInArray(alerts.subject, waiting));
  return (await db().select({ id, team, skill, rationale }).from(proposals).where(waits)).map((proposal) => ({
    team: proposal.team,
    kind: 'proposal',
    subject: proposal.id,
    title: `A fix for ${proposal.skill} is waiting for review`,
    text: proposal.rationale,
    path: proposalHref(proposal.id),
  }));
}

/** Alerts follow from what is stored, so one whose cause came while no worker ran is raised all the same. */
export async function raiseAlerts(actor: Actor): Promise<void> {
  authorizeAdmin(actor, 'raise alerts');
  const regressions = [...(await regressionAlerts(actor)), ...(await siblingAlerts())];
  await raise([...regressions, ...(await proposalAlerts()), ...(await budgetAlerts(actor))]);
  await closeEndedRegressions();
  await closeEndedBudgetAlerts(actor);
}
