'use client';

import clsx from 'clsx';
import { type ReactNode, useEffect, useState } from 'react';
import { CaptureMarks, captureTitle } from '@/components/capture/capture-line';
import { apiErrorMessage } from '@/components/ui/api-error';
import { Notice } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/skeleton';
import type { CaptureDetail } from '@/core/capture/views';
import { messageOf } from '@/core/errors';
import { CaptureView } from './capture-view';

type Loaded = { id: string } & ({ capture: CaptureDetail } | { error: string });

async function fetchCapture(id: string, signal: AbortSignal): Promise<CaptureDetail> {
  const response = await fetch(`/api/v1/captures/${encodeURIComponent(id)}`, { signal });
  if (response.ok) return response.json();
  throw new Error(apiErrorMessage(response.status, await response.json().catch(() => null)));
}

/** Fetched as plain JSON and not rendered on the server, since a capture can run to many megabytes. */
export function CaptureLoader({ id, titled = false }: { id: string; titled?: boolean }): ReactNode {
  const [loaded, setLoaded] = useState<Loaded>();
  useEffect(() => {
    const request = new AbortController();
    fetchCapture(id, request.signal).then(
      (capture) => setLoaded({ id, capture }),
      (error: unknown) => request.signal.aborted || setLoaded({ id, error: messageOf(error) }),
    );
    return () => request.abort();
  }, [id]);

  if (!loaded) return <Skeleton label="Loading the capture" />;
  if ('error' in loaded) {
    return (
      <Notice tone="bad" title="This capture could not be loaded">
        {loaded.error}
      </Notice>
    );
  }
  // The last capture stays until the next arrives, so that stepping through a list does not flicker.
  const stale = loaded.id !== id;
  return (
    <div
      data-capture={loaded.id}
      aria-busy={stale}
      className={clsx('@container', stale && 'opacity-50 transition-opacity delay-150')}
    >
      {titled && (
        <div className="mb-4 flex items-center gap-2">
          <h2 className="line-clamp-2 text-base font-semibold wrap-anywhere">{captureTitle(loaded.capture)}</h2>
          <CaptureMarks capture={loaded.capture} />
        </div>
      )}
      <CaptureView key={loaded.id} capture={loaded.capture} />
    </div>
  );
}
