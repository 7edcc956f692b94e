'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import type { CaptureSummary } from '@/core/capture/views';
import type { Page } from '@/core/page';

const POLL_MS = 1500;

async function anyCapture(): Promise<boolean> {
  const response = await fetch('/api/v1/captures?limit=1');
  const page: Partial<Page<CaptureSummary>> = await response.json();
  return Boolean(page.items?.length);
}

/** Turns the welcome into the overview as soon as a capture arrives, from wherever it comes. */
export function FirstCaptureWatch(): ReactNode {
  const router = useRouter();
  useEffect(() => {
    const timer = setInterval(async () => {
      // A server that is restarting has no captures to report; the next poll asks again.
      if (!document.hidden && (await anyCapture().catch(() => false))) router.refresh();
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [router]);

  return (
    <p role="status" className="flex h-8 items-center gap-2 rounded-full border px-3 text-muted">
      <span className="size-2 animate-pulse rounded-full bg-accent" />
      Waiting for the first capture
    </p>
  );
}
