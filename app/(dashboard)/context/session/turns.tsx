'use client';

import type { ReactNode } from 'react';
import { ChartFrame } from '@/components/chart/chart-frame';
import { StackedBars } from '@/components/chart/lazy-charts';
import { kindSeries } from '@/components/context/token-split';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Time } from '@/components/viewer/time';
import type { SessionTurn } from '@/core/context/session-context';
import { formatCompact, formatCount } from '@/core/format/number';
import { captureHref } from '@/core/links';

const seriesOf = (turns: SessionTurn[]): ReturnType<typeof kindSeries> =>
  kindSeries(...turns.map(({ context }) => context));

export function TurnChart({ turns }: { turns: SessionTurn[] }): ReactNode {
  const series = seriesOf(turns);
  const bars = turns.map(({ turn, context }) => ({
    key: String(turn),
    values: series.map(({ kind }) => context[kind]),
  }));
  return (
    <ChartFrame label="Chart of input tokens per call by kind" legend={series}>
      <StackedBars
        series={series}
        bars={bars}
        formatTick={String}
        formatTitle={(turn) => `Call ${turn}`}
        formatValue={formatCompact}
      />
    </ChartFrame>
  );
}

export function TurnTable({ turns }: { turns: SessionTurn[] }): ReactNode {
  const count = (header: string, of: (turn: SessionTurn) => number | null, from?: 'lg'): Column<SessionTurn> => ({
    id: header,
    header,
    numeric: true,
    from,
    cell: (turn) => formatCount(of(turn)),
  });
  const columns: Column<SessionTurn>[] = [
    { id: 'turn', header: 'Call', cell: ({ turn }) => turn },
    { id: 'time', header: 'Time', from: 'md', cell: ({ timestamp }) => <Time value={timestamp} full /> },
    {
      id: 'prompt',
      header: 'Prompt',
      grow: true,
      cell: ({ preview, agent }) => (
        <span className="block truncate">
          {agent !== null && <span className="text-muted">Sub-agent </span>}
          {preview}
        </span>
      ),
    },
    ...seriesOf(turns).map(({ kind, label }) => count(label, ({ context }) => context[kind], 'lg')),
    count('Input', ({ input_tokens }) => input_tokens),
    count('Cached', ({ cache_read_tokens }) => cache_read_tokens),
  ];
  return (
    <DataTable
      label="Input tokens per call"
      columns={columns}
      rows={turns}
      rowId={({ turn }) => String(turn)}
      rowHref={({ capture }) => `${captureHref(capture)}?tab=context`}
    />
  );
}
