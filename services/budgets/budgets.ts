import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type Budget, type BudgetStatus, budgetSchema, budgetStatus } from '@/core/costs/budget';
import { outlookOf, outlookSpan } from '@/core/costs/periods';
import { SkillgaugeError } from '@/core/errors';
import { groupBy } from '@/core/group-by';
import { db } from '@/db/client';
import { budgets } from '@/db/schema/budgets';
import { authorize, readableTeams } from '@/services/access/authorize';
import { recordAudit } from '@/services/audit/record-audit';
import { clockIn } from '@/services/captures/query/time-range';
import { getCosts } from '@/services/costs/get-costs';
import { ensureTeam } from '@/services/teams/ensure-team';
import { parseTeamInput, teamNamed } from '@/services/teams/team-named';

/** With this month's spend, benchmarks included, since they are on the same bill. */
export async function listBudgets(actor: Actor): Promise<{ items: BudgetStatus[] }> {
  const all = await db().select().from(budgets).where(readableTeams(actor, budgets.team));
  const items: BudgetStatus[] = [];
  for (const [tz, inZone] of groupBy(all, (budget) => budget.tz)) {
    const clock = await clockIn(tz);
    const { rows } = await getCosts(actor, { ...outlookSpan(clock), tz, group_by: ['team', 'day'] });
    const days = groupBy(rows, ({ team }) => team);
    items.push(...inZone.map((budget) => budgetStatus(budget, outlookOf(days.get(budget.team) ?? [], clock))));
  }
  return { items: items.sort((a, b) => a.team.localeCompare(b.team)) };
}

export async function setBudget(actor: Actor, given: object): Promise<Budget> {
  const { team, thresholds, ...rest } = await parseTeamInput(actor, budgetSchema, given);
  const budget = { team, ...rest, thresholds: thresholds.toSorted((a, b) => a - b) };
  authorize(actor, 'administer', budget.team);
  // A zone that Postgres does not know would stop every team's budget from being checked.
  await clockIn(budget.tz);
  await db().transaction(async (tx) => {
    await ensureTeam(budget.team, tx);
    await tx.insert(budgets).values(budget).onConflictDoUpdate({ target: budgets.team, set: budget });
    await recordAudit(actor, { action: 'budget.set', team: budget.team, target: budget.team, detail: rest }, tx);
  });
  return budget;
}

export async function removeBudget(actor: Actor, named: string): Promise<Budget> {
  const team = await teamNamed(actor, named);
  authorize(actor, 'administer', team);
  return db().transaction(async (tx) => {
    const [removed] = await tx.delete(budgets).where(eq(budgets.team, team)).returning();
    if (!removed) throw new SkillgaugeError('not_found', `The team "${team}" has no budget.`);
    await recordAudit(actor, { action: 'budget.remove', team: removed.team, target: removed.team }, tx);
    return removed;
  });
}
