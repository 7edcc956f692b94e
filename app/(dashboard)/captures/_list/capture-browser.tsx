'use client';

import clsx from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { CaptureLine, captureCost, captureTokens } from '@/components/capture/capture-line';
import { ModelName, SimulatedBadge } from '@/components/capture/model-name';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { LoadingBar } from '@/components/ui/loading-bar';
import { useFetched } from '@/components/ui/use-fetched';
import { Time } from '@/components/viewer/time';
import type { Bar, CaptureCounts } from '@/core/captures/counts';
import type { ListedCapture } from '@/core/captures/tail-rows';
import type { CaptureSummary } from '@/core/captures/views';
import { formatRatio, plural } from '@/core/format/number';
import { captureHref } from '@/core/links';
import { isSimulatedModel } from '@/core/models/simulated';
import type { Page } from '@/core/page';
import { formatDuration } from '@/core/time/duration';
import { CaptureFilters } from './capture-filters';
import { CapturePanel } from './capture-panel';
import { LiveStatus } from './live-controls';
import { MatchSummary } from './match-summary';
import { activeFilters, NoCaptures } from './no-captures';
import { type CaptureList, useCaptureList } from './use-capture-list';
import { useLiveTail } from './use-live-tail';

function muted(content: ReactNode): ReactNode {
  return <span className="block max-w-52 truncate text-muted">{content}</span>;
}

/** A narrow table has no model column, so the simulated model is labelled here. */
function timeCell({ timestamp, model, requested_model, arrived }: ListedCapture): ReactNode {
  return muted(
    <>
      {arrived && <span className="mr-1.5 text-xs font-medium text-accent">New</span>}
      <Time value={timestamp} />
      {isSimulatedModel(model ?? requested_model) && (
        <span className="block @3xl:hidden">
          <SimulatedBadge model={model ?? requested_model} />
        </span>
      )}
    </>,
  );
}

const CAPTURE_COLUMNS: Column<ListedCapture>[] = [
  { id: 'summary', header: 'Capture', grow: true, cell: (row) => <CaptureLine capture={row} /> },
  {
    id: 'model',
    header: 'Model',
    from: 'md',
    cell: (row) => muted(<ModelName model={row.model ?? row.requested_model} />),
  },
  { id: 'team', header: 'Team', from: 'lg', cell: (row) => muted(row.team) },
  { id: 'tokens', header: 'Tokens in / out', numeric: true, from: 'md', cell: captureTokens },
  {
    id: 'cost',
    header: 'Cost',
    numeric: true,
    from: 'sm',
    cell: (row) => (row.cost_usd === null ? muted(captureCost(row)) : captureCost(row)),
  },
  { id: 'duration', header: 'Took', numeric: true, from: 'lg', cell: (row) => muted(formatDuration(row.duration_ms)) },
  { id: 'score', header: 'Score', numeric: true, from: 'lg', cell: (row) => formatRatio(row.score) },
  { id: 'time', header: 'Time', numeric: true, cell: timeCell },
];

export interface Listing {
  page: Page<CaptureSummary>;
  /** The filters as the API takes them. */
  query: string;
  newer_cursor: string | null;
  /** Where the live tail begins; null while it is off. */
  since: string | null;
}

type Outcome = Pick<CaptureSummary, 'failing' | 'routine' | 'failure' | 'score' | 'tool_score'>;

function Pager({ list, count, trimmed }: { list: CaptureList; count: number; trimmed: boolean }): ReactNode {
  const { newerPage, olderPage, loading } = list;
  if (trimmed)
    return <p className="text-muted">These are the last {count} to arrive. Turn Live off to page further back.</p>;
  if (!newerPage && !olderPage) return null;
  return (
    <nav aria-label="Pages" className="flex items-center gap-2">
      <p className="flex-1 text-muted">{plural(count, 'capture')} on this page</p>
      <Button disabled={!newerPage || loading} onClick={newerPage} icon={<ChevronLeft />}>
        Newer
      </Button>
      <Button disabled={!olderPage || loading} onClick={olderPage}>
        Older
        <ChevronRight />
      </Button>
    </nav>
  );
}

export function CaptureBrowser({ listing }: { listing: Listing }): ReactNode {
  const table = useRef<HTMLDivElement>(null);
  const tail = useLiveTail(listing.page, listing.query, listing.since, isBeingRead);
  const list = useCaptureList(tail.page, listing.newer_cursor);
  const counts = useFetched<CaptureCounts>(`/api/v1/captures/counts?${listing.query}`, tail.revision);
  // The current outcome of each opened capture, which may be newer than its row.
  const [outcomes, setOutcomes] = useState<Record<string, Outcome>>({});
  const rows = useMemo(
    () => tail.page.items.map((row) => (row.failing || !outcomes[row.id] ? row : { ...row, ...outcomes[row.id] })),
    [tail.page, outcomes],
  );
  const isFiltered = activeFilters(list.params).length > 0;

  function isBeingRead(): boolean {
    const body = table.current?.querySelector('tbody');
    if (!body) return false;
    return list.openId !== null || body.matches(':hover, :has(:focus-visible)') || body.getBoundingClientRect().top < 0;
  }

  function narrow({ from, to }: Bar): void {
    list.filter({ range: null, live: null, from: new Date(from).toISOString(), to: new Date(to).toISOString() });
  }

  function showArrivals(): void {
    tail.show();
    window.scrollTo({ top: 0 });
  }

  return (
    <>
      {list.loading && <LoadingBar />}
      <CaptureFilters params={list.params} counts={counts.value} onChange={list.filter}>
        {isFiltered && (
          <Button variant="ghost" onClick={() => list.filter(null)}>
            Clear filters
          </Button>
        )}
      </CaptureFilters>
      {rows.length > 0 && <MatchSummary counts={counts} onNarrow={narrow} />}
      {listing.since && <LiveStatus tail={tail} onShow={showArrivals} />}
      <div ref={table} className={clsx('transition-opacity', list.loading && 'opacity-60 delay-150')}>
        <Card flush>
          <DataTable
            label="Captures"
            columns={CAPTURE_COLUMNS}
            rows={rows}
            rowHref={(row) => captureHref(row.id)}
            onOpen={(row) => list.open(row.id)}
            selectedId={list.openId}
            empty={<NoCaptures params={list.params} onChange={list.filter} />}
          />
        </Card>
      </div>
      <Pager list={list} count={rows.length} trimmed={tail.trimmed} />
      {list.openId && (
        <CapturePanel
          id={list.openId}
          onPrevious={list.openPrevious}
          onNext={list.openNext}
          onClose={() => list.open(null)}
          onLoad={({ id, failing, routine, failure, score, tool_score }) =>
            setOutcomes((known) => ({ ...known, [id]: { failing, routine, failure, score, tool_score } }))
          }
        />
      )}
    </>
  );
}
