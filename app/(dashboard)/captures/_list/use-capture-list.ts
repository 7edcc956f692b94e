import { parseAsString, useQueryState } from 'nuqs';
import { useEffect, useState } from 'react';
import { type CaptureParams, captureParams } from '@/app/(dashboard)/captures/params';
import { useServerParams } from '@/components/filters/use-server-params';
import type { CaptureSummary } from '@/core/captures/views';
import type { Page } from '@/core/page';

/** Undefined where there is nowhere to go. */
type Move = (() => void) | undefined;

const NO_FILTERS = Object.fromEntries(
  Object.keys(captureParams).flatMap((name) => (name === 'live' ? [] : [[name, null]])),
);

export interface CaptureList {
  params: CaptureParams;
  loading: boolean;
  /** Null clears every filter. */
  filter: (change: Partial<CaptureParams> | null) => void;
  newerPage: Move;
  olderPage: Move;
  openId: string | null;
  open: (id: string | null) => void;
  openPrevious: Move;
  openNext: Move;
}

/** The list's state, all of it in the URL. Filters and pages ask the server; opening a capture does not. */
export function useCaptureList({ items, next_cursor }: Page<CaptureSummary>, newerCursor: string | null): CaptureList {
  const [params, setParams, loading] = useServerParams(captureParams);
  const [openId, setOpenId] = useQueryState('capture', parseAsString);

  const index = items.findIndex((item) => item.id === openId);

  // Stepping past the end of a page opens the near end of the next one, once that has arrived.
  const [crossing, setCrossing] = useState<{ from: CaptureSummary[]; by: 1 | -1 }>();
  useEffect(() => {
    if (!crossing || crossing.from === items) return;
    setCrossing(undefined);
    // The first page moves on as captures arrive, and may hold the open one too.
    const near = index >= 0 ? items[index + crossing.by] : items.at(crossing.by === 1 ? 0 : -1);
    if (near) void setOpenId(near.id);
  }, [crossing, items, index, setOpenId]);

  const { cursor } = params;

  function turnTo(target: string | null): void {
    void setParams({ cursor: target }, { scroll: true });
  }

  const newerPage: Move = cursor ? () => turnTo(newerCursor) : undefined;
  const olderPage: Move = next_cursor ? () => turnTo(next_cursor) : undefined;

  function step(by: 1 | -1, turnPage: Move): Move {
    if (loading || crossing) return undefined;
    // From a capture that is not in the list, as after a change of filter, the next is its first.
    const neighbour = items[index + by];
    if (neighbour) return () => void setOpenId(neighbour.id);
    if (!turnPage || index < 0) return undefined;
    return () => {
      turnPage();
      setCrossing({ from: items, by });
    };
  }

  return {
    params,
    loading,
    filter: (change) => void setParams({ ...(change ?? NO_FILTERS), cursor: null }),
    newerPage,
    olderPage,
    openId,
    open: (id) => void setOpenId(id, { history: id && openId ? 'replace' : 'push' }),
    openPrevious: step(-1, newerPage),
    openNext: step(1, olderPage),
  };
}
