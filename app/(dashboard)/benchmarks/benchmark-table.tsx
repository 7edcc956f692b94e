'use client';

import { CalendarClock } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { RunDialog } from '@/app/(dashboard)/runs/dialogs';
import { SimulatedBadge } from '@/components/capture/model-name';
import { Sparkline } from '@/components/chart/sparkline';
import { VerdictBadge } from '@/components/comparison/verdict';
import { RunStatus } from '@/components/run/run-labels';
import { type Column, controlColumn, numberColumn, timeColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { TextLink } from '@/components/ui/text-link';
import { isRegression } from '@/core/comparisons/comparison';
import { formatCount, formatScore } from '@/core/format/number';
import { benchmarkHref, compareHref, runHref } from '@/core/links';
import type { BenchmarkStanding } from '@/services/history/list-standings';

function Name({ benchmark }: { benchmark: BenchmarkStanding }): ReactNode {
  const { name, path, team, file, latest, schedule } = benchmark;
  return (
    <>
      <span className="flex flex-wrap items-center gap-x-1.5">
        <span className="truncate font-medium">{name}</span>
        <SimulatedBadge model={latest?.model ?? file?.model} />
        {schedule && <CalendarClock role="img" aria-label="Scheduled" className="size-3.5 text-muted" />}
      </span>
      {file?.problem ? (
        <span className="line-clamp-3 text-xs/5 whitespace-pre-line text-bad wrap-anywhere">{file.problem}</span>
      ) : (
        <span className="block truncate text-xs/5 text-muted">
          {team} · {path ?? 'imported runs'}
        </span>
      )}
    </>
  );
}

function Status({ benchmark: { file, latest } }: { benchmark: BenchmarkStanding }): ReactNode {
  if (file?.problem)
    return (
      <Badge tone="bad" icon>
        Cannot run
      </Badge>
    );
  if (!latest) return <Badge>Never run</Badge>;
  return (
    <TextLink href={runHref(latest.id)} className="flex w-fit hover:opacity-80">
      <RunStatus run={latest} />
    </TextLink>
  );
}

function Verdict({ benchmark: { judged, outcome: latest, regression } }: { benchmark: BenchmarkStanding }): ReactNode {
  const outcome = regression?.outcome ?? latest;
  if (!judged || !outcome) return judged && <span className="text-muted @max-3xl:hidden">No baseline</span>;
  const isAccepted = !regression && isRegression(outcome.verdict);
  return (
    <TextLink
      href={compareHref({ baseline: outcome.baseline_id, candidate: regression?.run_id ?? judged.id })}
      className="flex w-fit hover:opacity-80"
    >
      {isAccepted ? <Badge>Accepted</Badge> : <VerdictBadge verdict={outcome.verdict} title={outcome.headline} />}
    </TextLink>
  );
}

const COLUMNS: Column<BenchmarkStanding>[] = [
  {
    id: 'name',
    header: 'Benchmark',
    grow: true,
    sortValue: (row) => row.name,
    cell: (row) => <Name benchmark={row} />,
  },
  { id: 'status', header: 'Status', from: 'sm', fold: true, cell: (row) => <Status benchmark={row} /> },
  numberColumn('score', 'Score', ({ judged, latest }) => (judged ?? latest)?.score, formatScore),
  { id: 'trend', header: 'Trend', from: 'md', cell: (row) => <Sparkline scores={row.trend} /> },
  { id: 'verdict', header: 'Verdict', from: 'md', fold: true, cell: (row) => <Verdict benchmark={row} /> },
  numberColumn('runs', 'Runs', (row) => row.runs, formatCount, 'lg'),
  timeColumn('last', 'Last run', (row) => row.latest?.created_at, 'lg'),
];

interface BenchmarkTableProps {
  benchmarks: BenchmarkStanding[];
  ownTeams: string[];
}

/** `ownTeams` are those in which the viewer may start runs. */
export function BenchmarkTable({ benchmarks, ownTeams }: BenchmarkTableProps): ReactNode {
  const columns = useMemo(() => {
    const cell = (row: BenchmarkStanding): ReactNode =>
      ownTeams.includes(row.team) && <RunDialog benchmark={row} small />;
    return [...COLUMNS, controlColumn('Run', cell)];
  }, [ownTeams]);
  return <DataTable label="Benchmarks" columns={columns} rows={benchmarks} rowHref={(row) => benchmarkHref(row.id)} />;
}
