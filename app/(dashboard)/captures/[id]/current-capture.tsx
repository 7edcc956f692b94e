'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { CaptureLoader } from '@/app/(dashboard)/captures/_detail/capture-loader';

/** The page's heading was rendered on the server, and follows once the capture turns out to fail. */
export function CurrentCapture({ id, failing }: { id: string; failing: boolean }): ReactNode {
  const router = useRouter();
  return <CaptureLoader id={id} onLoad={(capture) => capture.failing !== failing && router.refresh()} />;
}
