import { parseAsString, useQueryState, useQueryStates } from 'nuqs';
import { useEffect, useState, useTransition } from 'react';
import { type CaptureParams, captureParams } from '@/app/(dashboard)/captures/params';
import type { CaptureSummary, Page } from '@/core/capture/views';

/** Undefined where there is nowhere to go. */
type Move = (() => void) | undefined;

export interface CaptureList {
  params: CaptureParams;
  loading: boolean;
  /** Null clears every filter. */
  filter: (change: Partial<CaptureParams> | null) => void;
  newerPage: Move;
  olderPage: Move;
  /** True where `newerPage` goes to the very start, because this page was reached by a link. */
  skipsToNewest: boolean;
  openId: string | null;
  open: (id: string | null) => void;
  openPrevious: Move;
  openNext: Move;
}

/** The list's state, all of it in the URL. Filters and pages ask the server; opening a capture does not. */
export function useCaptureList({ items, next_cursor }: Page<CaptureSummary>): CaptureList {
  const [loading, startTransition] = useTransition();
  const [params, setParams] = useQueryStates(captureParams, { shallow: false, history: 'push', startTransition });
  const [openId, setOpenId] = useQueryState('capture', parseAsString);
  // A cursor leads one way only, so the way back is remembered.
  const [cameFrom] = useState(() => new Map<string, string | null>());

  // Stepping past the end of a page opens the near end of the next one, once that has arrived.
  const [crossing, setCrossing] = useState<{ from: CaptureSummary[]; at: number }>();
  useEffect(() => {
    if (!crossing || crossing.from === items) return;
    setCrossing(undefined);
    void setOpenId(items.at(crossing.at)?.id ?? null);
  }, [crossing, items, setOpenId]);

  const index = items.findIndex((item) => item.id === openId);
  const { cursor } = params;

  function turnTo(target: string | null): void {
    void setParams({ cursor: target }, { scroll: true });
  }

  const newerPage: Move = cursor ? () => turnTo(cameFrom.get(cursor) ?? null) : undefined;
  const olderPage: Move = next_cursor
    ? () => {
        cameFrom.set(next_cursor, cursor);
        turnTo(next_cursor);
      }
    : undefined;
  const skipsToNewest = cursor !== null && !cameFrom.has(cursor);

  function step(by: 1 | -1, turnPage: Move, at: number): Move {
    if (index < 0 || loading) return undefined;
    const neighbour = items[index + by];
    if (neighbour) return () => void setOpenId(neighbour.id);
    if (!turnPage) return undefined;
    return () => {
      turnPage();
      setCrossing({ from: items, at });
    };
  }

  return {
    params,
    loading,
    filter: (change) => void setParams(change && { ...change, cursor: null }),
    newerPage,
    olderPage,
    skipsToNewest,
    openId,
    open: (id) => void setOpenId(id, { history: id && openId ? 'replace' : 'push' }),
    openPrevious: step(-1, skipsToNewest ? undefined : newerPage, -1),
    openNext: step(1, olderPage, 0),
  };
}
