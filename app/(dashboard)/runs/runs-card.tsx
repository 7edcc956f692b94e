'use client';

import { GitCompareArrows, Pin, PinOff } from 'lucide-react';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import { type ReactNode, useMemo } from 'react';
import { pinRun, unpinRun } from '@/app/(dashboard)/benchmarks/actions';
import { RUN_TABLE_COLUMNS } from '@/components/run/run-columns';
import { type Column, controlColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { ActionButton } from '@/components/ui/action-button';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { compareHref, runHref } from '@/core/links';
import type { RunListing } from '@/core/runs/run';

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
