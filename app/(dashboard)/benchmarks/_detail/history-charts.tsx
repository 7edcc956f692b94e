'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { ChartFrame, type LegendItem } from '@/components/chart/chart-frame';
import { HistoryLines } from '@/components/chart/lazy-charts';
import { seriesColor } from '@/components/chart/palette';
import { Card } from '@/components/ui/card';
import { formatCount, formatScore } from '@/core/format/number';
import { runHref } from '@/core/links';
import type { HistoryPoint } from '@/core/runs/history';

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
