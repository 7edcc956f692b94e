'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useTransition } from 'react';

/** While it is rendered, the page keeps up with the server. A slow answer delays the next request. */
export function AutoRefresh({ everyMs = 1000 }: { everyMs?: number }): ReactNode {
  const router = useRouter();
  const [refreshing, startRefresh] = useTransition();
  useEffect(() => {
    if (refreshing) return;
    const timer = setInterval(() => document.hidden || startRefresh(() => router.refresh()), everyMs);
    return () => clearInterval(timer);
  }, [refreshing, everyMs, router]);
  // The layout is read beside the page, so its counts may be from just before the work ended.
  useEffect(() => {
    const { href } = location;
    return () => {
      if (location.href === href) router.refresh();
    };
  }, [router]);
  return null;
}
