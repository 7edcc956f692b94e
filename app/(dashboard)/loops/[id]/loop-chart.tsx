'use client';

import type { ReactNode } from 'react';
import { ChartFrame } from '@/components/chart/chart-frame';
import { RoundScatter } from '@/components/chart/lazy-charts';
import { REST_COLOR } from '@/components/chart/palette';
import { Card } from '@/components/ui/card';
import type { LoopCandidate, LoopPoint } from '@/core/loops/loop';

const LEGEND = [
  { label: 'The start (0), and kept', color: 'var(--color-accent)' },
  { label: 'Not kept', color: REST_COLOR },
];

interface LoopChartProps {
  start: LoopPoint;
  target: number;
  history: Pick<LoopCandidate, 'round' | 'status' | 'point'>[];
}

export function LoopChart({ start, target, history }: LoopChartProps): ReactNode {
  const tested = history.flatMap(({ round, status, point }) =>
    point ? { ...point, round, kept: status === 'kept' } : [],
  );
  return (
    <Card title="Score against tokens" description="Numbered by round. Higher and further left is better.">
      <ChartFrame label="Chart of each candidate’s score against its tokens" legend={LEGEND}>
        <RoundScatter points={[{ ...start, round: 0, kept: true }, ...tested]} target={target} />
      </ChartFrame>
    </Card>
  );
}
