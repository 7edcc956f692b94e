'use client';

import clsx from 'clsx';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { CaptureMarks, captureTitle } from '@/components/capture/capture-line';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/progress';
import { type Fetched, fetchJson, useFetched } from '@/components/ui/use-fetched';
import type { Arrivals, CaptureDetail } from '@/core/captures/views';
import { CaptureView } from './capture-view';

const POLL_MS = 1500;

/** A trial brings its own results. A capture without content does not tell whether they have come. */
function awaitsResults({ run_id, tool_call_count, tool_calls }: CaptureDetail): boolean {
  const isAnswered = tool_calls.length > 0 && tool_calls.every(({ result, error }) => (result ?? error) !== null);
  return run_id === null && tool_call_count > 0 && !isAnswered;
}

/** A capture in full, fetched again when the next call brings its tool results. Only the live tail is polled for that. */
function useCapture(id: string): Fetched<CaptureDetail> {
  const [revision, setRevision] = useState(0);
  const fetched = useFetched<CaptureDetail>(`/api/v1/captures/${encodeURIComponent(id)}`, revision);
  const waiting = fetched.value && !fetched.stale && awaitsResults(fetched.value) ? fetched.value : undefined;
  const [team, from] = [waiting?.team, waiting?.timestamp];

  useEffect(() => {
    if (team === undefined || from === undefined) return;
    const stop = new AbortController();
    const query = new URLSearchParams({ team, from, to: new Date(Date.parse(from) + 1).toISOString() });
    async function look(): Promise<void> {
      const { items, overflowed, next_since } = await fetchJson<Arrivals>(
        `/api/v1/captures/tail?${query}`,
        stop.signal,
      );
      // The results may have come before the first answer, which lists no captures.
      if (!query.has('since') || overflowed || items.some((item) => item.id === id)) setRevision((last) => last + 1);
      query.set('since', next_since);
    }
    async function follow(): Promise<void> {
      while (!stop.signal.aborted) {
        if (!document.hidden) await look().catch(() => {});
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    }
    void follow();
    return () => stop.abort();
  }, [id, team, from]);
  return fetched;
}

interface CaptureLoaderProps {
  id: string;
  titled?: boolean;
  /** Told of the capture as it is now, and again whenever it changes. */
  onLoad?: (capture: CaptureDetail) => void;
}

/** Fetched as plain JSON and not rendered on the server, since a capture can run to many megabytes. */
export function CaptureLoader({ id, titled = false, onLoad }: CaptureLoaderProps): ReactNode {
  const { value: capture, error, stale, retry } = useCapture(id);
  const loaded = useEffectEvent((current: CaptureDetail) => onLoad?.(current));
  useEffect(() => {
    if (capture) loaded(capture);
  }, [capture]);
  if (error && !stale) {
    return (
      <Notice tone="bad" title="This capture could not be loaded" action={<Button onClick={retry}>Try again</Button>}>
        {error}
      </Notice>
    );
  }
  if (!capture) return <Skeleton label="Loading the capture" />;
  return (
    <div
      data-capture={capture.id}
      aria-busy={stale}
      className={clsx('@container', stale && 'opacity-50 transition-opacity delay-150')}
    >
      {titled && (
        <div className="mb-4 flex items-center gap-2">
          <h2 className="line-clamp-2 text-base font-semibold wrap-anywhere">{captureTitle(capture)}</h2>
          <CaptureMarks capture={capture} />
        </div>
      )}
      <CaptureView key={capture.id} capture={capture} />
    </div>
  );
}

/** The page's heading was rendered on the server, and follows once the capture turns out to fail. */
export function CurrentCapture({ id, failing }: { id: string; failing: boolean }): ReactNode {
  const router = useRouter();
  return <CaptureLoader id={id} onLoad={(capture) => capture.failing !== failing && router.refresh()} />;
}
