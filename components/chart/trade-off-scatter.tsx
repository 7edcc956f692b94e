'use client';

import type { ReactNode } from 'react';
import { CartesianGrid, Scatter, ScatterChart, Tooltip, XAxis, YAxis } from 'recharts';
import { agentName } from '@/core/runs/agent-name';
import type { TradeOff, TradeOffs } from '@/core/runs/trade-offs';
import { excerpt } from '@/core/text';
import { Dot } from './chart-frame';
import { AXIS_PROPS, GRID_PROPS, seriesColor, TOOLTIP_PROPS } from './palette';
import { RunTooltip } from './run-tooltip';

const MOST_LABELLED = 8;
/** About what a label takes, as shares of the plot. */
const LABEL = { width: 0.35, height: 0.12 };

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

const lowestShown = (lowest: number): number => Math.max(0, 100 - 40 * Math.ceil((105 - lowest) / 40));

/** How each label is anchored. A point goes without one that would cover a neighbour or a neighbour's label. */
function placeLabels(points: TradeOff[]): Map<string, 'start' | 'middle' | 'end'> {
  const labels = new Map<string, 'start' | 'middle' | 'end'>();
  if (points.length > MOST_LABELLED) return labels;
  const prices = points.map(({ price }) => price);
  const [cheapest, width] = [Math.min(...prices), Math.max(...prices) - Math.min(...prices) || 1];
  const height = 100 - lowestShown(Math.min(...points.map(({ score }) => score)));
  for (const point of points) {
    const isInTheWay = (other: TradeOff): boolean => {
      const [across, above] = [Math.abs(other.price - point.price) / width, (other.score - point.score) / height];
      const isCovered = across < LABEL.width / 2 && above > LABEL.height / 3 && above < 2 * LABEL.height;
      return isCovered || (labels.has(other.id) && across < LABEL.width && Math.abs(above) < LABEL.height);
    };
    const along = (point.price - cheapest) / width;
    if (!points.some(isInTheWay)) labels.set(point.id, along < 0.1 ? 'start' : along > 0.9 ? 'end' : 'middle');
  }
  return labels;
}

/** The best are numbered, cheapest first. */
export function TradeOffScatter({ tradeOffs: { points, best }, formatPrice, onOpen }: TradeOffScatterProps): ReactNode {
  const places = new Map(best.map(({ id }, index) => [id, index + 1]));
  const labels = placeLabels(points);

  function shape({ cx, cy, payload }: { cx?: number; cy?: number; payload?: TradeOff }): ReactNode {
    const place = places.get(payload?.id ?? '');
    return (
      <g className="cursor-pointer">
        <Dot cx={cx} cy={cy} number={place} accent={place !== undefined} />
        {payload && labels.has(payload.id) && (
          <text
            className="max-sm:hidden"
            x={cx}
            y={cy}
            dy={-13}
            textAnchor={labels.get(payload.id)}
            {...AXIS_PROPS.tick}
          >
            {excerpt(labelOf(payload), 24)}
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
    <ScatterChart responsive width="100%" height="100%" margin={{ top: 26, right: 24 }}>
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
      <YAxis {...AXIS_PROPS} type="number" dataKey="score" width={44} domain={[lowestShown, 100]} />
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
