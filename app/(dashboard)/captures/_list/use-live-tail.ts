import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { useRefresh } from '@/components/ui/refresh';
import { fetchJson } from '@/components/ui/use-fetched';
import { type ListedCapture, MOST_ROWS, withArrivals } from '@/core/captures/tail-rows';
import type { Arrivals, CaptureSummary } from '@/core/captures/views';
import { messageOf } from '@/core/errors';
import type { Page } from '@/core/page';

const POLL_MS = 1500;
const RECOUNT_MS = 3000;
const NONE: CaptureSummary[] = [];

interface Tail {
  since: string | null;
  shown: CaptureSummary[];
  waiting: CaptureSummary[];
  overflowed: boolean;
  error?: string;
}

export interface LiveTail {
  page: Page<ListedCapture>;
  /** How many new rows are held back; Infinity if there were too many to tell. */
  waiting: number;
  show: () => void;
  /** The oldest rows have made room, so the next page no longer follows on. */
  trimmed: boolean;
  /** Changes with the rows, but every few seconds at most, since counting them is more work than following them. */
  revision: unknown;
  error: string | undefined;
}

/**
 * Follows the list from `since`, the moment at which the server read `listed`; null leaves it as it is.
 * What arrives while `isBeingRead` waits, so that no row moves under the reader.
 */
export function useLiveTail(
  listed: Page<CaptureSummary>,
  query: string,
  since: string | null,
  isBeingRead: () => boolean,
): LiveTail {
  const refresh = useRefresh();
  const empty: Tail = { since, shown: NONE, waiting: NONE, overflowed: false };
  const [tail, setTail] = useState(empty);
  if (tail.since !== since) setTail(empty);

  function show({ shown, waiting, overflowed }: Tail): void {
    if (overflowed) void refresh();
    setTail({ ...empty, shown: waiting.length > 0 ? withArrivals(shown, waiting).slice(0, MOST_ROWS) : shown });
  }

  const arrive = useEffectEvent(({ items, overflowed }: Arrivals) => {
    const waiting = withArrivals(tail.waiting, items);
    const tooMany = tail.overflowed || overflowed || waiting.length > MOST_ROWS;
    const next = { since, shown: tail.shown, waiting: waiting.slice(0, MOST_ROWS), overflowed: tooMany };
    if (isBeingRead()) setTail(next);
    else show(next);
  });

  useEffect(() => {
    if (since === null) return;
    const stop = new AbortController();
    async function follow(place: string): Promise<void> {
      for (let from = place; ; ) {
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        if (stop.signal.aborted) return;
        if (document.hidden) continue;
        try {
          const arrivals = await fetchJson<Arrivals>(`/api/v1/captures/tail?${query}&since=${from}`, stop.signal);
          from = arrivals.next_since;
          arrive(arrivals);
        } catch (error) {
          if (!stop.signal.aborted) setTail((last) => ({ ...last, error: messageOf(error) }));
        }
      }
    }
    void follow(since);
    return () => stop.abort();
  }, [query, since]);

  const [counted, setCounted] = useState(NONE);
  const behind = counted !== tail.shown;
  const recount = useEffectEvent(() => setCounted(tail.shown));
  useEffect(() => {
    if (!behind) return;
    const timer = setInterval(recount, RECOUNT_MS);
    return () => clearInterval(timer);
  }, [behind]);
  const revision = useMemo(() => [listed, counted], [listed, counted]);

  const rows = useMemo(() => withArrivals(listed.items, tail.shown), [listed, tail.shown]);
  const trimmed = rows.length > MOST_ROWS;
  const page = useMemo(
    () => ({ items: rows.slice(0, MOST_ROWS), next_cursor: trimmed ? null : listed.next_cursor }),
    [rows, trimmed, listed],
  );
  const isNew = ({ id }: CaptureSummary): boolean => !rows.some((row) => row.id === id);
  const waiting = tail.overflowed ? Number.POSITIVE_INFINITY : tail.waiting.filter(isNew).length;
  return { page, waiting, show: () => show(tail), trimmed, revision, error: tail.error };
}
