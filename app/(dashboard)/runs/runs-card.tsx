'use client';

import { GitCompareArrows, Pin, PinOff } from 'lucide-react';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import { type ReactNode, useMemo } from 'react';
import { pinRun, unpinRun } from '@/app/(dashboard)/benchmarks/actions';
import { RunModel } from '@/components/capture/model-name';
import { VerdictBadge } from '@/components/comparison/verdict';
import { RunStatus } from '@/components/run/run-labels';
import { type Column, controlColumn, numberColumn, timeColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import { formatCount, formatScore, formatShare, UNKNOWN } from '@/core/format/number';
import { compareHref, runHref } from '@/core/links';
import type { RunListing } from '@/core/runs/run';
import { runCost } from '@/core/runs/run-cost';

function RunName({ run }: { run: RunListing }): ReactNode {
  const { name, origin, variant, skills } = run;
  // A lone skill's name would push its version, which is what tells the runs apart, out of a narrow cell.
  const versions = skills.map(({ name, version }) =>
    version === null ? name : `${skills.length > 1 ? `${name} ` : ''}v${version}`,
  );
  return (
    <>
      <span className="flex items-center gap-1.5">
        <span className="truncate font-medium" title={name}>
          {name}
        </span>
        {origin === 'imported' && <Badge>Imported</Badge>}
        {variant !== null && !name.includes(variant) && <Badge>{variant}</Badge>}
      </span>
      <span className="flex items-center gap-x-3 text-xs/5 text-muted *:min-w-0">
        <span className="max-w-1/2 shrink-0 truncate empty:hidden">{versions.join(', ')}</span>
        <RunModel run={run} />
      </span>
    </>
  );
}

function VerdictLink({ run: { id, baseline_id, verdict } }: { run: RunListing }): ReactNode {
  if (verdict === null || baseline_id === null) return <span className="text-muted @max-md:hidden">{UNKNOWN}</span>;
  return (
    <TextLink href={compareHref({ baseline: baseline_id, candidate: id })} className="flex w-fit hover:opacity-80">
      <VerdictBadge verdict={verdict} title="Open the comparison" />
    </TextLink>
  );
}

const RUN_TABLE_COLUMNS: Column<RunListing>[] = [
  { id: 'name', header: 'Run', grow: true, link: true, cell: (run) => <RunName run={run} /> },
  { id: 'status', header: 'Status', from: 'md', fold: true, cell: (run) => <RunStatus run={run} /> },
  numberColumn('score', 'Score', (run) => run.score, formatScore),
  numberColumn('pass_rate', 'Pass rate', (run) => run.pass_rate, formatShare, 'lg'),
  numberColumn('total_tokens', 'Tokens', (run) => run.total_tokens, formatCount, 'md'),
  { id: 'cost_usd', header: 'Cost', numeric: true, from: 'md', sortValue: (run) => run.cost_usd, cell: runCost },
  { id: 'verdict', header: 'Verdict', from: 'sm', fold: true, cell: (run) => <VerdictLink run={run} /> },
  timeColumn('started', 'Started', (run) => run.created_at, 'lg'),
];

const PICKED = parseAsArrayOf(parseAsString).withDefault([]);

function PickBox({ run: { id, name } }: { run: RunListing }): ReactNode {
  const [picked, setPicked] = useQueryState('pick', PICKED);
  const checked = picked.includes(id);
  return (
    <label className="-m-2 flex p-2">
      <input
        type="checkbox"
        aria-label={`Pick ${name}`}
        checked={checked}
        onChange={() => setPicked(checked ? picked.filter((other) => other !== id) : [...picked.slice(-1), id])}
        className="size-3.5 accent-accent"
      />
    </label>
  );
}

/** The older of the two is the baseline. */
function CompareButton({ runs }: { runs: RunListing[] }): ReactNode {
  const [picked] = useQueryState('pick', PICKED);
  const [baseline, candidate] = runs
    .filter(({ id }) => picked.includes(id))
    .sort((a, b) => a.created_at.localeCompare(b.created_at) || a.name.localeCompare(b.name));
  if (!baseline || !candidate) {
    return (
      <Button size="sm" disabled icon={<GitCompareArrows />}>
        {baseline ? 'Pick one more' : 'Pick two to compare'}
      </Button>
    );
  }
  return (
    <ButtonLink
      size="sm"
      variant="primary"
      href={compareHref({ baseline: baseline.id, candidate: candidate.id })}
      icon={<GitCompareArrows />}
    >
      Compare
    </ButtonLink>
  );
}

interface Pinning {
  benchmark_id: string;
  baseline_id: string | null;
}

function PinButton({ run, pinning }: { run: RunListing; pinning: Pinning }): ReactNode {
  if (run.status !== 'complete') return null;
  const pinned = run.id === pinning.baseline_id;
  const label = pinned ? `Unpin ${run.name}` : `Pin ${run.name} as the baseline`;
  const action = pinned ? () => unpinRun(pinning.benchmark_id) : () => pinRun(run.id);
  return (
    <ActionButton
      size="icon"
      variant={pinned ? 'primary' : 'ghost'}
      aria-label={label}
      title={label}
      action={action}
      className="align-middle [&_svg]:size-3.5 disabled:[&_svg+svg]:hidden"
    >
      {pinned ? <PinOff /> : <Pin />}
    </ActionButton>
  );
}

interface RunsCardProps {
  title: string;
  description?: ReactNode;
  runs: RunListing[];
  /** The run that the page is about. */
  currentId?: string;
  /** Offers to pin a run as this benchmark's baseline. */
  pinning?: Pinning;
}

/** Runs side by side, any two of which can be compared. */
export function RunsCard({ title, description, runs, currentId, pinning }: RunsCardProps): ReactNode {
  const columns = useMemo((): Column<RunListing>[] => {
    const pick = controlColumn('Pick', (run: RunListing) => <PickBox run={run} />);
    if (!pinning) return [pick, ...RUN_TABLE_COLUMNS];
    const cell = (run: RunListing): ReactNode => <PinButton run={run} pinning={pinning} />;
    return [pick, ...RUN_TABLE_COLUMNS, controlColumn('Baseline', cell)];
  }, [pinning]);
  return (
    <Card title={title} description={description} actions={runs.length > 1 && <CompareButton runs={runs} />} flush>
      <DataTable
        label={title}
        columns={columns}
        rows={runs}
        rowHref={(run) => runHref(run.id)}
        selectedId={currentId}
        firstRows={15}
      />
    </Card>
  );
}
