'use client';

import type { ReactNode } from 'react';
import { SimulatedBadge } from '@/components/capture/model-name';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Time } from '@/components/viewer/time';
import { formatScore, UNKNOWN } from '@/core/format/number';
import { loopHref } from '@/core/links';
import type { LoopListing } from '@/core/loops/loop';
import { describeBudget } from '@/core/loops/wording';
import { LoopBadge } from './loop-badge';

const COLUMNS: Column<LoopListing>[] = [
  {
    id: 'loop',
    header: 'Skill',
    grow: true,
    cell: (loop) => (
      <span className="flex flex-wrap items-center gap-x-1.5">
        <span className="truncate font-medium">{loop.skill ?? 'Not chosen yet'}</span>
        <LoopBadge loop={loop} />
        <SimulatedBadge model={loop.model} />
      </span>
    ),
  },
  {
    id: 'score',
    header: 'Score',
    numeric: true,
    cell: ({ start, best }) =>
      start ? `${formatScore(start.score)} → ${formatScore((best ?? start).score)}` : UNKNOWN,
  },
  { id: 'rounds', header: 'Rounds', numeric: true, from: 'sm', cell: ({ rounds }) => rounds },
  { id: 'spent', header: 'Spent', numeric: true, from: 'md', cell: describeBudget },
  { id: 'team', header: 'Team', from: 'lg', cell: ({ team }) => team },
  { id: 'started', header: 'Started', from: 'md', cell: ({ created_at }) => <Time value={created_at} /> },
];

export function LoopTable({ loops, empty }: { loops: LoopListing[]; empty?: ReactNode }): ReactNode {
  return <DataTable label="Loops" columns={COLUMNS} rows={loops} rowHref={({ id }) => loopHref(id)} empty={empty} />;
}
