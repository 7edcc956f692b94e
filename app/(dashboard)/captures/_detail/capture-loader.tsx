'use client';

import clsx from 'clsx';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { CaptureMarks, captureTitle } from '@/components/capture/capture-line';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/skeleton';
import type { CaptureDetail } from '@/core/captures/views';
import { CaptureView } from './capture-view';
import { useCapture } from './use-capture';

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
