'use client';

import type { ReactNode } from 'react';
import { CartesianGrid, ReferenceLine, Scatter, ScatterChart, Tooltip, XAxis, YAxis } from 'recharts';
import { formatCompact, formatCount, formatScore } from '@/core/format/number';
import type { LoopPoint } from '@/core/loops/loop';
import { ChartTooltip, Dot } from './chart-frame';
import { AXIS_PROPS, GRID_PROPS, seriesColor, TOOLTIP_PROPS } from './palette';

type RoundPoint = LoopPoint & { round: number; kept: boolean };

function shape({ cx, cy, payload }: { cx?: number; cy?: number; payload?: RoundPoint }): ReactNode {
  return <Dot cx={cx} cy={cy} number={payload?.round} accent={payload?.kept} />;
}

function tooltipOf(point: RoundPoint | undefined): ReactNode {
  if (!point) return null;
  const items = [
    { label: 'Score', value: formatScore(point.score) },
    { label: 'Tokens', value: formatCount(point.tokens) },
  ];
  return <ChartTooltip title={point.round === 0 ? 'The start' : `Round ${point.round}`} items={items} />;
}

/** A line joins the versions that were kept. */
export function RoundScatter({ points, target }: { points: RoundPoint[]; target: number }): ReactNode {
  return (
    <ScatterChart responsive width="100%" height="100%" margin={{ top: 12, right: 24 }}>
      <CartesianGrid {...GRID_PROPS} />
      <XAxis
        {...AXIS_PROPS}
        type="number"
        dataKey="tokens"
        height={24}
        tickFormatter={(tokens: number) => formatCompact(tokens)}
      />
      <YAxis {...AXIS_PROPS} type="number" dataKey="score" width={32} domain={[0, 100]} />
      <ReferenceLine
        y={target}
        stroke="var(--color-good)"
        strokeDasharray="4 3"
        label={{ value: 'Target', position: 'insideTopLeft', ...AXIS_PROPS.tick }}
      />
      <Tooltip {...TOOLTIP_PROPS} cursor={false} content={({ payload }) => tooltipOf(payload[0]?.payload)} />
      <Scatter isAnimationActive={false} shape={shape} data={points.filter(({ kept }) => !kept)} />
      <Scatter
        isAnimationActive={false}
        shape={shape}
        data={points.filter(({ kept }) => kept)}
        line={{ stroke: seriesColor(0) }}
      />
    </ScatterChart>
  );
}
