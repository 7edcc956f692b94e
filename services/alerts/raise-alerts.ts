import { eq, notInArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { AlertDraft } from '@/core/alerts/alert';
import { batchesOf } from '@/core/batches';
import { alertSubject } from '@/core/costs/budget';
import { formatSpentOf, formatUsd } from '@/core/format/money';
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
  await raise([...(await regressionAlerts(actor)), ...(await proposalAlerts()), ...(await budgetAlerts(actor))]);
  await closeEndedRegressions();
  await closeEndedBudgetAlerts(actor);
}
