const SERIES_COLORS = [1, 2, 3, 4, 5, 6, 7].map((number) => `var(--color-series-${number})`);

/** For "everything else", and for series past the last colour. */
export const REST_COLOR = 'var(--color-series-rest)';

export function seriesColor(index: number): string {
  return SERIES_COLORS[index] ?? REST_COLOR;
}

/** Spread onto recharts' `XAxis` and `YAxis`. */
export const AXIS_PROPS = {
  axisLine: false,
  tickLine: false,
  tick: { fill: 'var(--color-muted)', fontSize: 11 },
} as const;

/** Spread onto recharts' `CartesianGrid`. */
export const GRID_PROPS = { vertical: false, stroke: 'var(--color-line)' } as const;

/** Spread onto recharts' `Tooltip`, beside a `content` made of `ChartTooltip`. */
export const TOOLTIP_PROPS = {
  isAnimationActive: false,
  cursor: { fill: 'var(--color-hover)', stroke: 'var(--color-line)' },
} as const;
