import { z } from 'zod';
import { formatUsd } from '@/core/format/money';
import { formatDay } from '@/core/time/time';

const stoppingBudgetSchema = z.object({
  team: z.string(),
  monthly_usd: z.number(),
  tz: z.string(),
  next_month: z.string().describe('The first day of the next month in `tz`'),
  stopped_until: z.string().nullable().describe('The moment at which that day begins; null until the budget is spent'),
  calls_left: z
    .number()
    .nullable()
    .describe("How many calls the rest of the budget pays for, at the month's mean cost; null before any"),
});

export type StoppingBudget = z.output<typeof stoppingBudgetSchema>;

/** All that a gateway needs to tell whether a call is past its team's budget. */
export const gatewayBudgetsSchema = z.object({
  items: z.array(stoppingBudgetSchema),
  team: z.string().describe('The team of a call that names none'),
  teams: z.array(z.string()).describe('The teams that a call may name, oldest first; empty if `items` is'),
  admin: z.boolean().describe('A call may name a new team too'),
});

export type GatewayBudgets = z.output<typeof gatewayBudgetsSchema>;

export const NO_BUDGETS: GatewayBudgets = { items: [], team: '', teams: [], admin: false };

/** It goes by the clock, so a stop ends with its month even while nobody can be asked. */
export function isStopped({ stopped_until }: StoppingBudget): boolean {
  return stopped_until !== null && Date.parse(stopped_until) > Date.now();
}

/** Two sentences. `effect` is such as "its model calls are refused". */
export function describeStop({ team, monthly_usd, next_month, tz }: StoppingBudget, effect: string): string {
  const budget = `its monthly budget of ${formatUsd(monthly_usd)}`;
  return `The team '${team}' has spent ${budget}, so ${effect} until ${formatDay(next_month)} (${tz}). An admin of the team can raise the budget on the Costs page.`;
}
