import type { Command } from 'commander';
import { addExamples, dollars } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { type BudgetStatus, DEFAULT_THRESHOLDS } from '@/core/costs/budget';
import { formatUsd } from '@/core/format/money';
import { formatShare } from '@/core/format/number';
import { listBudgets, removeBudget, setBudget } from '@/services/budgets/budgets';
import { startDatabase } from '@/services/database';

function describe({ items: budgets }: { items: BudgetStatus[] }): string {
  if (budgets.length === 0) return 'No team has a budget.';
  return table(
    ['Team', 'Budget', 'Spent', 'Forecast', 'Used', 'Alerts at', 'Zone'],
    budgets.map(({ team, monthly_usd, spent_usd, forecast_usd, thresholds, tz }) => [
      team,
      ...[monthly_usd, spent_usd, forecast_usd].map(formatUsd),
      formatShare(spent_usd / monthly_usd),
      thresholds.map((percent) => `${percent}%`).join(', '),
      tz,
    ]),
  );
}

export function define(command: Command): void {
  command.hook('preAction', startDatabase);
  command
    .command('list')
    .description("List the budgets, with this month's spend and forecast")
    .action(async () => report(await listBudgets(LOCAL_ACTOR), describe));
  command
    .command('set')
    .description("Set or replace a team's monthly budget")
    .argument('<team>', "the team's name")
    .argument('<usd>', 'US dollars a month', dollars)
    .option('--thresholds <percentages>', 'when to alert', DEFAULT_THRESHOLDS.join())
    .option('--tz <zone>', 'the zone in which a month begins', 'UTC')
    .action(async (team: string, monthly_usd: number, options: object) => {
      const budget = await setBudget(LOCAL_ACTOR, { team, monthly_usd, ...options });
      report(budget, () => `The budget of ${safeText(budget.team)} is ${formatUsd(monthly_usd)} a month.`);
    });
  command
    .command('remove')
    .description("Remove a team's budget")
    .argument('<team>', "the team's name")
    .action(async (team: string) => {
      report(await removeBudget(LOCAL_ACTOR, team), () => `${safeText(team)} has no budget now.`);
    });
  addExamples(command, ['budgets set support 500 --thresholds 50,80,100', 'budgets list', 'budgets remove support']);
}
