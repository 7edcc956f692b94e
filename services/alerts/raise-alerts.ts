import { eq, notInArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { AlertDraft } from '@/core/alerts/alert';
import { batchesOf } from '@/core/batches';
import { alertSubject, type BudgetStatus } from '@/core/costs/budget';
import { formatSpentOf, formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { proposalHref, teamCostsHref } from '@/core/links';
import { excerpt, storableText } from '@/core/text';
import { formatMonth } from '@/core/time/time';
import { db } from '@/db/client';
import { alerts } from '@/db/schema/alerts';
import { proposals } from '@/db/schema/proposals';
import { authorizeAdmin } from '@/services/authorize';
import { closeEndedBudgetAlerts, listBudgets } from '@/services/budgets/budgets';
import { endAlerts } from '@/services/end-alerts';
import { loadWebhooks } from './deliver-alerts';
import { closeEndedRegressions, regressionAlerts } from './regression-alerts';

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

/** Spend that jumps past several thresholds raises the highest alone, and a stop takes its place. A new amount starts afresh. */
function budgetAlerts(budget: BudgetStatus): AlertDraft[] {
  const { team, from, tz, reached, monthly_usd, spent_usd, forecast_usd, unpriced } = budget;
  const about = { team, kind: 'budget', path: teamCostsHref({ team, from, tz }) } as const;
  const spent = `${formatSpentOf(spent_usd, monthly_usd)} is spent`;
  const drafts: AlertDraft[] = [];
  if (budget.stopped) {
    drafts.push({
      ...about,
      subject: alertSubject(budget, 'stopped'),
      title: `The budget for ${formatMonth(from)} is spent, and model calls are stopped`,
      text: `${spent}. The gateway refuses the team's calls, and its queued work is paused, until the month ends or the budget is raised.`,
    });
  } else if (reached !== null) {
    drafts.push({
      ...about,
      subject: alertSubject(budget, reached),
      title: `Spend has reached ${reached}% of the budget for ${formatMonth(from)}`,
      text: `${spent}, and the forecast for the month is ${formatUsd(forecast_usd)}.`,
    });
  }
  if (budget.stop && unpriced > 0) {
    drafts.push({
      ...about,
      subject: alertSubject(budget, 'unpriced'),
      title: `Calls with no price do not count towards the budget for ${formatMonth(from)}`,
      text: `The budget leaves out ${plural(unpriced, 'unpriced capture')}, so it may stop the team too late. Set a price for each model.`,
    });
  }
  return drafts;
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
  const ofBudgets = (await listBudgets(actor)).items.flatMap(budgetAlerts);
  await raise([...(await regressionAlerts(actor)), ...(await proposalAlerts()), ...ofBudgets]);
  await closeEndedRegressions();
  await closeEndedBudgetAlerts(actor);
}
