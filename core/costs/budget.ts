import { z } from 'zod';
import { commaList, timeZoneSchema } from '@/core/captures/filters';
import { toPico } from '@/core/prices/money';
import type { Outlook } from './periods';

const AMOUNT = 'expected an amount in US dollars above 0, such as 500';
const PERCENT = 'expected whole percentages from 1 to 1000, such as 80, 100';

export const DEFAULT_THRESHOLDS = [80, 100];

export const budgetSchema = z.strictObject({
  team: z.string().trim().min(1),
  monthly_usd: z.coerce.number(AMOUNT).positive(AMOUNT).max(1e9, 'expected at most a billion US dollars'),
  thresholds: commaList(z.coerce.number(PERCENT).int(PERCENT).min(1, PERCENT).max(1000, PERCENT))
    .refine((list) => list.length >= 1 && list.length <= 10, 'expected from 1 to 10 percentages')
    .default(DEFAULT_THRESHOLDS)
    .describe('Percentages of the budget. Reaching each raises one alert a month'),
  tz: timeZoneSchema.describe('The zone whose calendar says when a month begins'),
  stop: z
    .boolean('expected true or false')
    .default(false)
    .describe("Once the budget is spent, refuse the team's model calls at the gateway and pause its queued work"),
});

export type Budget = z.output<typeof budgetSchema>;

/** `reached` is the highest threshold that this month's spend has reached, and `stopped` that the budget is stopping its team. */
export type BudgetStatus = Budget & Outlook & { reached: number | null; stopped: boolean };

export function budgetStatus(budget: Budget, outlook: Outlook): BudgetStatus {
  const reached = budget.thresholds.filter(
    (percent) => toPico(outlook.spent_usd) * 100n >= toPico(budget.monthly_usd) * BigInt(percent),
  );
  const stopped = budget.stop && toPico(outlook.spent_usd) >= toPico(budget.monthly_usd);
  return { ...budget, ...outlook, reached: reached.length > 0 ? Math.max(...reached) : null, stopped };
}

/** What an alert about a budget is raised once for: the month, the amount, and a threshold or another cause. */
export function alertSubject(
  { from, monthly_usd }: Pick<BudgetStatus, 'from' | 'monthly_usd'>,
  cause: number | 'stopped' | 'unpriced' | null,
): string {
  return `${from} ${monthly_usd} ${cause}`;
}

/** The subjects of the alerts that are still true of a budget. */
export function standingAlerts(budget: BudgetStatus): string[] {
  return [
    ...budget.thresholds.filter((percent) => percent <= (budget.reached ?? 0)).map((at) => alertSubject(budget, at)),
    ...(budget.stopped ? [alertSubject(budget, 'stopped')] : []),
    ...(budget.stop && budget.unpriced > 0 ? [alertSubject(budget, 'unpriced')] : []),
  ];
}
