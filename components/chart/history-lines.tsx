'use client';

import type { ReactNode } from 'react';
import { Area, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { useClock } from '@/components/viewer/time';
import { formatCompact } from '@/core/format/number';
import type { HistoryPoint } from '@/core/runs/history';
import { excerpt } from '@/core/text';
import { formatShortTime } from '@/core/time/time';
import { AXIS_PROPS, GRID_PROPS, seriesColor, TOOLTIP_PROPS } from './palette';
import { RunTooltip } from './run-tooltip';

/** A verdict is flagged on the chart of what went wrong. */
const MEASURES = {
  score: { color: seriesColor(0), flagged: 'regressed' },
  tokens: { color: seriesColor(1), flagged: 'cost_regression' },
} as const;

/** Labels closer than this share of the width would run into each other. */
const LABEL_GAP = 1 / 14;

interface HistoryLinesProps {
  points: HistoryPoint[];
  measure: keyof typeof MEASURES;
  onOpen: (id: string) => void;
}

export function HistoryLines({ points, measure, onOpen }: HistoryLinesProps): ReactNode {
  const { zone, now } = useClock();
  const { color, flagged } = MEASURES[measure];
  const byId = new Map(points.map((point) => [point.id, point]));
  const isScore = measure === 'score';

  // The tokens of a run that stopped early would read as a saving.
  const plotted = (point: HistoryPoint): number | null => (isScore || point.complete ? point[measure] : null);

  function dot({ cx, cy, index }: { cx?: number; cy?: number; index: number }): ReactNode {
    const point = points[index];
    if (!point || cx == null || cy == null) return null;
    if (point.verdict === flagged) {
      const shape = `M${cx - 7} ${cy - 5}h14l-7 12z`;
      return <path key={index} data-flag d={shape} fill="var(--color-bad)" stroke="var(--color-surface)" />;
    }
    const fill = point.complete ? color : 'var(--color-surface)';
    return <circle key={index} cx={cx} cy={cy} r={points.length > 60 ? 1.5 : 3} fill={fill} stroke={color} />;
  }

  let labelled = Number.POSITIVE_INFINITY;
  const marks = [...points.entries()].reverse().map(([index, { id, mark }]) => {
    if (mark === null) return null;
    const fits = labelled - index >= points.length * LABEL_GAP;
    if (fits) labelled = index;
    const label = { ...AXIS_PROPS.tick, value: excerpt(mark, 18), position: 'top' as const, offset: 10 };
    const look = { stroke: 'var(--color-line-strong)', strokeDasharray: '3 3' };
    return <ReferenceLine key={id} x={id} label={fits ? label : undefined} {...look} />;
  });

  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={points}
      margin={{ top: 24, right: 8 }}
      style={{ cursor: 'pointer' }}
      onClick={({ activeLabel }) => activeLabel && onOpen(String(activeLabel))}
    >
      <CartesianGrid {...GRID_PROPS} />
      <XAxis
        {...AXIS_PROPS}
        dataKey="id"
        height={24}
        minTickGap={24}
        padding={{ left: 32, right: 32 }}
        tickFormatter={(id: string) => formatShortTime(byId.get(id)?.created_at ?? now, zone, now)}
      />
      <YAxis
        {...AXIS_PROPS}
        width={44}
        domain={[0, isScore ? 100 : 'auto']}
        tickFormatter={(tick) => formatCompact(tick)}
      />
      <Tooltip {...TOOLTIP_PROPS} content={({ label }) => <RunTooltip point={byId.get(String(label))} />} />
      {marks}
      {isScore && (
        <Area
          dataKey="score_interval"
          fill={color}
          fillOpacity={0.13}
          stroke="none"
          activeDot={false}
          isAnimationActive={false}
        />
      )}
      <Line dataKey={plotted} connectNulls stroke={color} strokeWidth={2} dot={dot} isAnimationActive={false} />
    </ComposedChart>
  );
}
