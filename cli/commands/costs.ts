import { type Command, Option } from 'commander';
import { addExamples, wholeNumber } from '@/cli/options';
import { exactText, isJsonOutput, joinNonEmpty, report, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { type CostFilterInput, costQuerySchema } from '@/core/captures/filters';
import { COST_GROUPS, type CostGroup } from '@/core/captures/views';
import type { Outlook } from '@/core/costs/periods';
import { type CostSummary, changePct, GROUP_NAMES, type SessionCost, type WhatIf } from '@/core/costs/views';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatPercentDelta, formatShare, plural } from '@/core/format/number';
import { parseInput } from '@/core/parse-input';
import { describeLeftOut } from '@/core/prices/price-gap';
import { formatMonth } from '@/core/time/time';
import { rereadSome } from '@/services/captures/analysis/refresh-sessions';
import { forecastCosts } from '@/services/costs/forecast-costs';
import { exportCosts } from '@/services/costs/get-costs';
import { mostExpensiveSessions } from '@/services/costs/most-expensive-sessions';
import { summarizeCosts } from '@/services/costs/summarize-costs';
import { whatIf } from '@/services/costs/what-if';
import { startDatabase } from '@/services/database';

function describeCosts(groups: CostGroup[], summary: CostSummary, outlook: Outlook): string {
  const { tables, total, previous, cache, failing, real, benchmark } = summary;
  if (total.captures === 0) return 'No captures match.';
  const rows = table(
    [...groups.map((group) => GROUP_NAMES[group]), 'captures', 'input', 'output', 'cost', 'change'],
    (tables[0] ?? []).map((row) => [
      ...groups.map((group) => row[group] ?? '(none)'),
      ...[row.captures, row.input_tokens, row.output_tokens].map(formatCount),
      formatUsd(row.cost_usd),
      formatPercentDelta(changePct(row.cost_usd, row.previous_usd)),
    ]),
  );
  return [
    rows,
    '',
    `Total       ${formatUsd(total.cost_usd)} for ${plural(total.captures, 'capture')} (${formatCount(total.unpriced)} unpriced, ${formatCount(total.estimated)} estimated)`,
    ...(previous ? [`Before      ${formatUsd(previous.total.cost_usd)} in the period of the same length`] : []),
    `Benchmarks  ${formatUsd(benchmark.cost_usd)}, and ${formatUsd(real.cost_usd)} of real traffic`,
    `Failures    ${formatUsd(failing.cost_usd)} for ${plural(failing.captures, 'capture')}`,
    `Cache       ${formatUsd(cache.saved_usd)} saved, at a hit rate of ${formatShare(cache.hit_rate)}`,
    `Forecast    ${formatUsd(outlook.forecast_usd)} for ${formatMonth(outlook.from)}, with ${formatUsd(outlook.spent_usd)} spent`,
  ].join('\n');
}

function describeSessions({ items }: { items: SessionCost[] }): string {
  const reasons = items.flatMap(({ session, why }) => (why ? `${safeText(session)}\n  ${safeText(why)}` : []));
  const rows = table(
    ['session', 'team', 'started', 'captures', 'unpriced', 'cost'],
    items.map(({ session, team, started_at, captures, unpriced, cost_usd }) => [
      session,
      team,
      started_at,
      ...[captures, unpriced].map(formatCount),
      formatUsd(cost_usd),
    ]),
  );
  return [rows, ...reasons].join('\n\n');
}

function describeWhatIf(answer: WhatIf): string {
  const { model, captures, cost_usd, actual_usd, uncached_usd, unpriced, left_out } = answer;
  const priced = `On ${safeText(model)}, ${plural(captures, 'capture')} would cost ${formatUsd(cost_usd)} in place of ${formatUsd(actual_usd)}, or ${formatUsd(uncached_usd)} with no caching.`;
  return joinNonEmpty([
    priced,
    unpriced.captures > 0 &&
      `${plural(unpriced.captures, 'unpriced capture')} would add ${formatUsd(unpriced.cost_usd)}.`,
    left_out.length > 0 && safeText(describeLeftOut(left_out)),
  ]);
}

type Options = CostFilterInput & { by: string; csv?: boolean; sessions?: number; on?: string; mcpServer?: string };

async function showCosts({ by, csv, sessions, on, mcpServer, ...filters }: Options): Promise<void> {
  const routine = filters.failing ? false : undefined;
  const query = parseInput(costQuerySchema, { ...filters, routine, server: mcpServer, group_by: by });
  await startDatabase();
  if (on !== undefined) {
    report(await whatIf(LOCAL_ACTOR, { ...query, on }), describeWhatIf);
  } else if (sessions) {
    while (await rereadSome(LOCAL_ACTOR));
    report(await mostExpensiveSessions(LOCAL_ACTOR, { ...query, limit: sessions }), describeSessions);
  } else if (csv && !isJsonOutput()) {
    process.stdout.write(exactText(await exportCosts(LOCAL_ACTOR, query)));
  } else {
    const summary = await summarizeCosts(LOCAL_ACTOR, query);
    const forecast = await forecastCosts(LOCAL_ACTOR, query);
    const { tables, ...figures } = summary;
    report({ rows: tables[0], ...figures, forecast }, () => describeCosts(query.group_by, summary, forecast));
  }
}

export function define(command: Command): void {
  command
    .option('--by <groups>', `any of ${COST_GROUPS.join(', ')}`, 'team')
    .option('--from <date>', 'a date or a time, inclusive (default: all time)')
    .option('--to <date>', 'a date, inclusive, or a time, exclusive')
    .option('--tz <zone>', 'the zone of dates and days, such as Europe/Paris or +05:45', 'UTC');
  for (const label of ['team', 'user', 'project', 'model', 'skill']) {
    command.option(`--${label} <name>`, `only this ${label}`);
  }
  command
    .option('--mcp-server <name>', 'only this MCP server')
    .option('--traffic <kind>', 'only real or benchmark traffic')
    .option('--failing', 'only failing captures, without the routine ones')
    .addOption(new Option('--csv', 'print the rows as CSV').conflicts(['sessions', 'on']))
    .addOption(
      new Option('--sessions <count>', 'list the most expensive sessions, and why')
        .argParser(wholeNumber(1))
        .conflicts('on'),
    )
    .option('--on <model>', "price the same tokens at this model's prices")
    .action(showCosts);
  addExamples(command, [
    'costs --from 2027-01-01 --by team,skill',
    'costs --by day,team --tz Europe/Paris --csv > costs.csv',
    'costs --team support --on gpt-5.4-mini',
  ]);
}
