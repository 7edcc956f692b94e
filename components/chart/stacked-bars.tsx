'use client';

import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { sum } from '@/core/arithmetic';
import { ChartTooltip, type LegendItem } from './chart-frame';
import { AXIS_PROPS, GRID_PROPS, TOOLTIP_PROPS } from './palette';

interface StackedBar {
  key: string;
  /** One for each series. */
  values: number[];
}

interface StackedBarsProps {
  series: LegendItem[];
  bars: StackedBar[];
  formatTick: (key: string) => string;
  formatTitle: (key: string) => string;
  formatValue: (value: number) => string;
}

export function StackedBars({ series, bars, formatTick, formatTitle, formatValue }: StackedBarsProps): ReactNode {
  function tooltipOf(key: unknown): ReactNode {
    const bar = bars.find((candidate) => candidate.key === key);
    if (!bar) return null;
    const items = series.flatMap((item, index) => {
      const value = bar.values[index];
      return value ? { ...item, value: formatValue(value) } : [];
    });
    const total = { label: 'Total', value: formatValue(sum(bar.values)) };
    return <ChartTooltip title={formatTitle(bar.key)} items={items.length === 1 ? items : [...items, total]} />;
  }

  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      data={bars}
      margin={{ top: 8, right: 4 }}
      barCategoryGap="14%"
      maxBarSize={48}
    >
      <CartesianGrid {...GRID_PROPS} />
      <XAxis {...AXIS_PROPS} dataKey="key" tickFormatter={formatTick} minTickGap={28} height={24} />
      <YAxis
        {...AXIS_PROPS}
        width="auto"
        niceTicks="snap125"
        tickCount={6}
        tickFormatter={(value: number) => formatValue(value)}
      />
      <Tooltip {...TOOLTIP_PROPS} content={({ label }) => tooltipOf(label)} />
      {series.map(({ label, color }, index) => (
        <Bar
          key={label}
          name={label}
          dataKey={(bar: StackedBar) => bar.values[index]}
          stackId="all"
          fill={color}
          stroke="var(--color-surface)"
          strokeWidth={0.5}
          isAnimationActive={false}
        />
      ))}
    </BarChart>
  );
}
