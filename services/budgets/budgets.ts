import { and, eq, getTableColumns, inArray } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type Budget, type BudgetStatus, budgetSchema, budgetStatus, standingAlerts } from '@/core/costs/budget';
import { outlookOf, outlookSpan } from '@/core/costs/periods';
import { SkillgaugeError } from '@/core/errors';
import { groupBy } from '@/core/group-by';
import { db } from '@/db/client';
import { alerts } from '@/db/schema/alerts';
import { budgets } from '@/db/schema/budgets';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize, readableTeams } from '@/services/authorize';
import { getCosts } from '@/services/costs/get-costs';
import { endAlerts, HAS_SUBJECT } from '@/services/end-alerts';
import { parseTeamInput, teamNamed } from '@/services/team-named';
import { ensureTeam } from '@/services/teams/ensure-team';
import { clockIn } from '@/services/time-range';
import { checkStoppingBudgets } from './stopping-budgets';

const { stopped_until: _, ...BUDGET } = getTableColumns(budgets);

/** With this month's spend, benchmarks included, since they are on the same bill. */
export async function listBudgets(actor: Actor): Promise<{ items: BudgetStatus[] }> {
  const all = await db().select(BUDGET).from(budgets).where(readableTeams(actor, budgets.team));
  const items: BudgetStatus[] = [];
  for (const [tz, inZone] of groupBy(all, (budget) => budget.tz)) {
    const clock = await clockIn(tz);
    const { rows } = await getCosts(actor, { ...outlookSpan(clock), tz, group_by: ['team', 'day'] });
    const days = groupBy(rows, ({ team }) => team);
    items.push(...inZone.map((budget) => budgetStatus(budget, outlookOf(days.get(budget.team) ?? [], clock))));
  }
  return { items: items.sort((a, b) => a.team.localeCompare(b.team)) };
}

/**
 * Closes the alerts that no budget stands behind any more: it was removed or changed, the month has turned, or the spend
 * has fallen. Their subjects are set free, so that the same alert can be raised if its cause comes back.
 */
export async function closeEndedBudgetAlerts(actor: Actor): Promise<void> {
  // Read before the budgets, so that an alert which another worker raises meanwhile is not judged by older figures.
  const raised = await db()
    .select({ id: alerts.id, team: alerts.team, subject: alerts.subject })
    .from(alerts)
    .where(and(eq(alerts.kind, 'budget'), HAS_SUBJECT, readableTeams(actor, alerts.team)));
  if (raised.length === 0) return;
  const byTeam = new Map((await listBudgets(actor)).items.map((budget) => [budget.team, budget]));
  const ended = raised.flatMap(({ id, team, subject }) => {
    const budget = byTeam.get(team);
    return budget && standingAlerts(budget).some((standing) => standing === subject) ? [] : id;
  });
  await endAlerts('budget', inArray(alerts.id, ended));
}

export async function setBudget(actor: Actor, given: object): Promise<Budget> {
  const { team, thresholds, ...rest } = await parseTeamInput(actor, budgetSchema, given);
  const budget = { team, ...rest, thresholds: thresholds.toSorted((a, b) => a - b) };
  authorize(actor, 'administer', budget.team);
  // A zone that Postgres does not know would stop every team's budget from being checked.
  await clockIn(budget.tz);
  await db().transaction(async (tx) => {
    await ensureTeam(budget.team, tx);
    const set = budget.stop ? budget : { ...budget, stopped_until: null };
    await tx.insert(budgets).values(budget).onConflictDoUpdate({ target: budgets.team, set });
    await recordAudit(actor, { action: 'budget.set', team: budget.team, target: budget.team, detail: rest }, tx);
  });
  await checkStoppingBudgets(0);
  await closeEndedBudgetAlerts(actor);
  return budget;
}

export async function removeBudget(actor: Actor, named: string): Promise<Budget> {
  const team = await teamNamed(actor, named);
  authorize(actor, 'administer', team);
  const budget = await db().transaction(async (tx) => {
    const [removed] = await tx.delete(budgets).where(eq(budgets.team, team)).returning(BUDGET);
    if (!removed) throw new SkillgaugeError('not_found', `The team "${team}" has no budget.`);
    await recordAudit(actor, { action: 'budget.remove', team: removed.team, target: removed.team }, tx);
    return removed;
  });
  await checkStoppingBudgets(0);
  await closeEndedBudgetAlerts(actor);
  return budget;
}
