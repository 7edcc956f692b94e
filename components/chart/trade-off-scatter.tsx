'use client';

import type { ReactNode } from 'react';
import { CartesianGrid, Scatter, ScatterChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { TradeOff, TradeOffs } from '@/core/benchmark/trade-offs';
import { agentName } from '@/core/format/agent';
import { groupBy } from '@/core/group-by';
import { excerpt } from '@/core/text';
import { AXIS_PROPS, GRID_PROPS, REST_COLOR, seriesColor, TOOLTIP_PROPS } from './palette';
import { RunTooltip } from './run-tooltip';

const MOST_LABELLED = 8;

interface TradeOffScatterProps {
  tradeOffs: TradeOffs;
  formatPrice: (price: number) => string;
  onOpen: (id: string) => void;
}

/** What tells a run from its neighbours. The tooltip has the rest. */
function labelOf(point: TradeOff): string {
  const { agent, variant, versions } = point;
  if (agent === null || agentName(point) === null) return variant ?? versions;
  return variant?.startsWith(agent) ? variant : [agent, variant].filter(Boolean).join(', ');
}

/** Of points with one score, every second gets its label a line higher, so that neighbours do not run together. */
function raisedLabels(points: TradeOff[]): Set<string> {
  const byPrice = points.length <= MOST_LABELLED ? points.toSorted((a, b) => a.price - b.price) : [];
  const rows = groupBy(byPrice, ({ score }) => Math.round(score)).values();
  return new Set([...rows].flatMap((row) => row.flatMap(({ id }, index) => (index % 2 === 1 ? id : []))));
}

/** Brings recharts with it, so load it with `next/dynamic`. The best are numbered, cheapest first. */
export function TradeOffScatter({ tradeOffs: { points, best }, formatPrice, onOpen }: TradeOffScatterProps): ReactNode {
  const places = new Map(best.map(({ id }, index) => [id, index + 1]));
  const raised = raisedLabels(points);

  function shape({ cx, cy, payload }: { cx?: number; cy?: number; payload?: TradeOff }): ReactNode {
    const place = places.get(payload?.id ?? '');
    return (
      <g className="cursor-pointer">
        <circle
          cx={cx}
          cy={cy}
          r={place ? 9 : 5}
          fill={place ? 'var(--color-accent)' : REST_COLOR}
          stroke="var(--color-surface)"
        />
        <text x={cx} y={cy} dy="0.35em" textAnchor="middle" className="fill-surface text-[11px] font-semibold">
          {place}
        </text>
        {points.length <= MOST_LABELLED && (
          <text x={cx} y={cy} dy={raised.has(payload?.id ?? '') ? -26 : -13} textAnchor="middle" {...AXIS_PROPS.tick}>
            {excerpt(payload ? labelOf(payload) : '', 24)}
          </text>
        )}
      </g>
    );
  }
  const shared = {
    shape,
    isAnimationActive: false,
    onClick: ({ payload }: { payload?: TradeOff }) => payload && onOpen(payload.id),
  };

  return (
    <ScatterChart responsive width="100%" height="100%" margin={{ top: raised.size > 0 ? 39 : 26, right: 24 }}>
      <CartesianGrid {...GRID_PROPS} />
      <XAxis
        {...AXIS_PROPS}
        type="number"
        dataKey="price"
        domain={['auto', 'auto']}
        padding={{ left: 16, right: 16 }}
        height={24}
        tickFormatter={(price: number) => formatPrice(price)}
      />
      <YAxis
        {...AXIS_PROPS}
        type="number"
        dataKey="score"
        width={44}
        domain={[(lowest: number) => Math.max(0, 100 - 40 * Math.ceil((105 - lowest) / 40)), 100]}
      />
      <Tooltip
        {...TOOLTIP_PROPS}
        cursor={false}
        content={({ payload }) => <RunTooltip point={payload[0]?.payload} />}
      />
      <Scatter {...shared} data={points.filter(({ id }) => !places.has(id))} />
      <Scatter
        {...shared}
        data={best}
        line={{ stroke: seriesColor(0), strokeDasharray: '4 3' }}
        lineJointType="stepAfter"
      />
    </ScatterChart>
  );
}
