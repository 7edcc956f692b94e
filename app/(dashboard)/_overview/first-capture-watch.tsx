'use client';

import { type ReactNode, useEffect } from 'react';
import { useRefresh } from '@/components/ui/refresh';
import { fetchJson } from '@/components/ui/use-fetched';
import type { CaptureSummary } from '@/core/captures/views';
import type { Page } from '@/core/page';

const POLL_MS = 1500;

async function anyCapture(): Promise<boolean> {
  const { items } = await fetchJson<Page<CaptureSummary>>('/api/v1/captures?limit=1');
  return items.length > 0;
}

/** Turns the welcome into the overview as soon as a capture arrives, from wherever it comes. */
export function FirstCaptureWatch(): ReactNode {
  const refresh = useRefresh();
  useEffect(() => {
    const timer = setInterval(async () => {
      // A server that is restarting has no captures to report; the next poll asks again.
      if (!document.hidden && (await anyCapture().catch(() => false))) void refresh();
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [refresh]);

  return (
    <p role="status" className="flex h-8 items-center gap-2 rounded-full border px-3 text-muted">
      <span className="size-2 animate-pulse rounded-full bg-accent" />
      Waiting for the first capture
    </p>
  );
}
