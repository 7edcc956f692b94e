import { safeText } from '@/cli/output';
import { table } from '@/cli/table';
import type { CostGroup } from '@/core/captures/views';
import type { Outlook } from '@/core/costs/periods';
import { type CostSummary, changePct, GROUP_NAMES, type SessionCost, type WhatIf } from '@/core/costs/views';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatPercentDelta, formatShare, plural } from '@/core/format/number';
import { describeLeftOut } from '@/core/prices/price-gap';
import { formatMonth } from '@/core/time/time';

export function describeCosts(groups: CostGroup[], summary: CostSummary, outlook: Outlook): string {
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

export function describeSessions(sessions: SessionCost[]): string {
  return table(
    ['session', 'team', 'started', 'captures', 'unpriced', 'cost'],
    sessions.map(({ session, team, started_at, captures, unpriced, cost_usd }) => [
      session,
      team,
      started_at,
      ...[captures, unpriced].map(formatCount),
      formatUsd(cost_usd),
    ]),
  );
}

export function describeWhatIf({
  model,
  captures,
  cost_usd,
  actual_usd,
  uncached_usd,
  unpriced,
  left_out,
}: WhatIf): string {
  const priced = `On ${safeText(model)}, ${plural(captures, 'capture')} would cost ${formatUsd(cost_usd)} in place of ${formatUsd(actual_usd)}, or ${formatUsd(uncached_usd)} with no caching.`;
  return [
    priced,
    unpriced.captures > 0 &&
      `${plural(unpriced.captures, 'unpriced capture')} would add ${formatUsd(unpriced.cost_usd)}.`,
    left_out.length > 0 && safeText(describeLeftOut(left_out)),
  ]
    .filter(Boolean)
    .join('\n');
}
