'use client';

import clsx from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { DataTable } from '@/components/table/data-table';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { LoadingBar } from '@/components/ui/loading-bar';
import { Notice } from '@/components/ui/notice';
import type { ActionResult } from '@/components/ui/use-action';
import type { CaptureSummary, Page } from '@/core/capture/views';
import { plural } from '@/core/format/number';
import type { CaptureFacets } from '@/services/captures/capture-facets';
import { CAPTURE_COLUMNS } from './capture-columns';
import { CaptureFilters } from './capture-filters';
import { CapturePanel } from './capture-panel';
import { activeFilters, NoCaptures } from './no-captures';
import { type CaptureList, useCaptureList } from './use-capture-list';

const NO_PAGE: Page<CaptureSummary> = { items: [], next_cursor: null };

function Pager({ list, count }: { list: CaptureList; count: number }): ReactNode {
  const { newerPage, olderPage, loading } = list;
  if (!newerPage && !olderPage) return count > 0 && <p className="text-muted">{plural(count, 'capture')}</p>;
  return (
    <nav aria-label="Pages" className="flex items-center gap-2">
      <p className="flex-1 text-muted">{plural(count, 'capture')} on this page</p>
      <Button disabled={!newerPage || loading} onClick={newerPage}>
        <ChevronLeft />
        {list.skipsToNewest ? 'Newest' : 'Newer'}
      </Button>
      <Button disabled={!olderPage || loading} onClick={olderPage}>
        Older
        <ChevronRight />
      </Button>
    </nav>
  );
}

export function CaptureBrowser({
  page,
  facets,
}: {
  page: ActionResult<Page<CaptureSummary>>;
  facets: CaptureFacets;
}): ReactNode {
  const shown = page.error === undefined ? page.value : NO_PAGE;
  const list = useCaptureList(shown);
  const clear = (
    <Button variant="ghost" onClick={() => list.filter(null)}>
      Clear filters
    </Button>
  );
  return (
    <>
      {list.loading && <LoadingBar />}
      <CaptureFilters params={list.params} facets={facets} onChange={list.filter}>
        {activeFilters(list.params).length > 0 && clear}
      </CaptureFilters>
      {page.error === undefined ? (
        <Card flush className={clsx('transition-opacity', list.loading && 'opacity-60 delay-150')}>
          <DataTable
            label="Captures"
            columns={CAPTURE_COLUMNS}
            rows={shown.items}
            rowId={(row) => row.id}
            rowHref={(row) => `/captures/${row.id}`}
            onOpen={(row) => list.open(row.id)}
            selectedId={list.openId}
            empty={<NoCaptures params={list.params} onClear={() => list.filter(null)} />}
          />
        </Card>
      ) : (
        <Notice tone="bad" title="These filters cannot be applied">
          {page.error}
        </Notice>
      )}
      <Pager list={list} count={shown.items.length} />
      {list.openId && (
        <CapturePanel
          id={list.openId}
          onPrevious={list.openPrevious}
          onNext={list.openNext}
          onClose={() => list.open(null)}
        />
      )}
    </>
  );
}
