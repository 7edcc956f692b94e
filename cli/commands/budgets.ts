import type { Command } from 'commander';
import { addExamples, dollars } from '@/cli/options';
import { joinNonEmpty, report, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { type BudgetStatus, DEFAULT_THRESHOLDS } from '@/core/costs/budget';
import { formatSpentOf, formatUsd } from '@/core/format/money';
import { formatShare, plural } from '@/core/format/number';
import { listBudgets, removeBudget, setBudget } from '@/services/budgets/budgets';
import { checkStoppingBudgets } from '@/services/budgets/stopping-budgets';
import { startDatabase } from '@/services/database';

function describe({ items: budgets }: { items: BudgetStatus[] }): string {
  if (budgets.length === 0) return 'No team has a budget.';
  return table(
    ['Team', 'Budget', 'Spent', 'Forecast', 'Used', 'Alerts at', 'Zone', 'When spent'],
    budgets.map(({ team, monthly_usd, spent_usd, forecast_usd, thresholds, tz, stop, stopped }) => [
      team,
      ...[monthly_usd, spent_usd, forecast_usd].map(formatUsd),
      formatShare(spent_usd / monthly_usd),
      thresholds.map((percent) => `${percent}%`).join(', '),
      tz,
      stopped ? 'stopped now' : stop ? 'stops' : 'goes on',
    ]),
  );
}

function describeSet(
  { team, monthly_usd, spent_usd, stop, stopped, unpriced }: BudgetStatus,
  didStop: boolean,
): string {
  const effect = "the gateway refuses the team's model calls, and its queued work is paused";
  const spent = `${formatSpentOf(spent_usd, monthly_usd)} is spent`;
  const lines = [
    `The budget of ${safeText(team)} is ${formatUsd(monthly_usd)} a month.`,
    stop && (stopped ? `${spent} already, so ${effect}.` : `${spent}. Once all of it is, ${effect}.`),
    stop && unpriced > 0 && `That leaves out ${plural(unpriced, 'unpriced capture')}. Set a price for each model.`,
    !stop && didStop && 'It no longer stops the team. To keep the stop, give --stop again.',
  ];
  return joinNonEmpty(lines, '\n');
}

async function set(team: string, monthly_usd: number, options: object): Promise<void> {
  const before = await checkStoppingBudgets();
  const budget = await setBudget(LOCAL_ACTOR, { team, monthly_usd, ...options });
  const isIt = (other: { team: string }): boolean => other.team === budget.team;
  const now = (await listBudgets(LOCAL_ACTOR)).items.filter(isIt);
  report(budget, () => now.map((status) => describeSet(status, before.some(isIt))).join());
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
    .option('--stop', "once it is spent, refuse the team's model calls at the gateway and pause its queued work")
    .action(set);
  command
    .command('remove')
    .description("Remove a team's budget")
    .argument('<team>', "the team's name")
    .action(async (team: string) => {
      report(await removeBudget(LOCAL_ACTOR, team), () => `${safeText(team)} has no budget now.`);
    });
  addExamples(command, [
    'budgets set support 500 --thresholds 50,80,100',
    'budgets set support 500 --stop',
    'budgets list',
    'budgets remove support',
  ]);
}
