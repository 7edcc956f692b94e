'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { RunModel } from '@/components/capture/model-name';
import { ChartFrame, type LegendItem } from '@/components/chart/chart-frame';
import { HistoryLines, TradeOffScatter } from '@/components/chart/lazy-charts';
import { seriesColor } from '@/components/chart/palette';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatScore, plural } from '@/core/format/number';
import { runHref } from '@/core/links';
import type { HistoryPoint } from '@/core/runs/history';
import type { TradeOffs } from '@/core/runs/trade-offs';

export function HistoryCharts({ points }: { points: HistoryPoint[] }): ReactNode {
  const router = useRouter();
  const open = (id: string): void => router.push(runHref(id));
  const latest = points.findLast((point) => point.complete) ?? points.at(-1);
  const flags = (verdict: string, label: string): LegendItem[] => {
    const count = points.filter((point) => point.verdict === verdict).length;
    return count > 0 ? [{ label, color: 'var(--color-bad)', value: formatCount(count) }] : [];
  };
  const scores: LegendItem[] = [
    { label: 'Latest', color: seriesColor(0), value: formatScore(latest?.score) },
    {
      label: '95% interval',
      color: `color-mix(in srgb, ${seriesColor(0)} 25%, transparent)`,
      value: latest?.score_interval?.map(formatScore).join(' to '),
    },
    ...flags('regressed', 'Regressions'),
  ];
  const tokens = [
    { label: 'Latest', color: seriesColor(1), value: formatCount(latest?.tokens) },
    ...flags('cost_regression', 'Cost regressions'),
  ];
  return (
    <div className="grid gap-4 xl:grid-cols-2">
      <Card title="Score" description="A dashed line marks a new skill version, agent or model.">
        <ChartFrame label="Chart of the score over runs" legend={scores} height={220}>
          <HistoryLines points={points} measure="score" onOpen={open} />
        </ChartFrame>
      </Card>
      <Card title="Tokens per run" description="For one trial of each prompt, in complete runs.">
        <ChartFrame label="Chart of tokens over runs" legend={tokens} height={220}>
          <HistoryLines points={points} measure="tokens" onOpen={open} />
        </ChartFrame>
      </Card>
    </div>
  );
}

const BASES = {
  cost_usd: { title: 'Score against cost', format: formatUsd, note: 'Cost is as paid, for one trial of each prompt.' },
  tokens: {
    title: 'Score against tokens',
    format: formatCompact,
    note: 'No run is priced, so tokens stand in for cost.',
  },
} as const;

export function TradeOffCard({ tradeOffs }: { tradeOffs: TradeOffs }): ReactNode {
  const router = useRouter();
  const { basis, points, best, left_out } = tradeOffs;
  if (points.length < 2) return null;
  const { title, format, note } = BASES[basis];
  const leftOut =
    left_out > 0 ? ` Leaves out ${plural(left_out, 'run')} with no price or another number of prompts.` : '';
  return (
    <Card title={title} description={`Higher and further left is better. ${note}${leftOut}`}>
      <div className="grid gap-x-8 gap-y-4 lg:grid-cols-[minmax(0,1fr)_24rem]">
        <ChartFrame label={`Chart of ${title.toLowerCase()}`} height={220}>
          <TradeOffScatter tradeOffs={tradeOffs} formatPrice={format} onOpen={(id) => router.push(runHref(id))} />
        </ChartFrame>
        <div className="min-w-0">
          <h3 className="font-medium">Best trade-offs</h3>
          <p className="text-xs text-muted">No other run scored as much for less.</p>
          <ol aria-label="Best trade-offs" className="mt-2 max-h-48 divide-y overflow-y-auto">
            {best.map(({ id, name, versions, score, price, ...run }, index) => (
              <li key={id}>
                <TextLink
                  href={runHref(id)}
                  className="flex items-center gap-2.5 py-1.5 -outline-offset-2 hover:bg-subtle"
                >
                  <span className="grid size-4.5 shrink-0 place-items-center rounded-full bg-accent text-[11px] font-semibold text-surface">
                    {index + 1}
                  </span>
                  <span className="min-w-0 flex-1">
                    <span className="block truncate font-medium">{name}</span>
                    <span className="flex gap-2 text-xs/5 text-muted *:min-w-0">
                      <RunModel run={run} />
                      <span className="max-w-1/2 shrink-0 truncate">{versions}</span>
                    </span>
                  </span>
                  <span className="text-right tabular-nums">
                    {formatScore(score)} <span className="block text-xs/5 text-muted">{format(price)}</span>
                  </span>
                </TextLink>
              </li>
            ))}
          </ol>
        </div>
      </div>
    </Card>
  );
}
