'use client';

import type { ReactNode } from 'react';
import { ChartFrame } from '@/components/chart/chart-frame';
import { StackedBars } from '@/components/chart/lazy-charts';
import { seriesColor } from '@/components/chart/palette';
import type { CostSeries, Measure, Period } from '@/core/costs/cost-series';
import { formatUsd, usdColumn } from '@/core/format/money';
import { formatCompact } from '@/core/format/number';
import { formatDay, formatMonth, formatMonthDay } from '@/core/time/time';

const PERIOD_NAMES: Record<Period, { tick: (start: string) => string; title: (start: string) => string }> = {
  day: { tick: formatMonthDay, title: formatDay },
  week: { tick: formatMonthDay, title: (start) => `Week of ${formatDay(start)}` },
  month: { tick: formatMonth, title: formatMonth },
};

interface SpendChartProps {
  chart: CostSeries;
  stack: 'team' | 'model';
  measure: Measure;
  height?: number;
}

export function SpendChart({ chart, stack, measure, height }: SpendChartProps): ReactNode {
  if (chart.series.length === 0) {
    return (
      <p className="py-12 text-center text-muted">
        No {measure === 'cost' ? 'priced usage' : 'tokens'} to chart in this range.
      </p>
    );
  }
  const format = measure === 'cost' ? formatUsd : formatCompact;
  const { tick, title } = PERIOD_NAMES[chart.period];
  const formatTotal = measure === 'cost' ? usdColumn(chart.series.map(({ total }) => total)) : format;
  const legend = chart.series.map(({ name, total, rest }, index) => {
    const label = rest ? `Other ${stack}s` : (name ?? `No ${stack}`);
    return { label, color: seriesColor(index), value: formatTotal(total) };
  });
  const bars = chart.points.map(({ start, values }) => ({ key: start, values }));
  return (
    <ChartFrame label={`Chart of ${measure} per ${chart.period} by ${stack}`} legend={legend} height={height}>
      <StackedBars series={legend} bars={bars} formatTick={tick} formatTitle={title} formatValue={format} />
    </ChartFrame>
  );
}
