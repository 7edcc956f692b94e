import { useEffect, useState } from 'react';
import { type Fetched, fetchJson, useFetched } from '@/components/ui/use-fetched';
import type { Arrivals, CaptureDetail } from '@/core/captures/views';

const POLL_MS = 1500;

/** A trial brings its own results. A capture without content does not tell whether they have come. */
function awaitsResults({ run_id, tool_call_count, tool_calls }: CaptureDetail): boolean {
  const isAnswered = tool_calls.length > 0 && tool_calls.every(({ result, error }) => (result ?? error) !== null);
  return run_id === null && tool_call_count > 0 && !isAnswered;
}

/** A capture in full, fetched again when the next call brings its tool results. Only the live tail is polled for that. */
export function useCapture(id: string): Fetched<CaptureDetail> {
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
      // The results may have come before the first answer, which tells of nothing.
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
