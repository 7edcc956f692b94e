'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useCallback, useEffect, useState, useTransition } from 'react';
import { expectRefresh, findOutage, pause } from './connection';

let waiting: Promise<void> | undefined;

async function outageOver(): Promise<void> {
  while (await findOutage()) await pause();
  waiting = undefined;
}

/**
 * Use this in place of `router.refresh()`. It waits out an outage, during which a refresh would put an error or the
 * sign-in page over whatever is being typed. `start` wraps the refresh itself, for a caller that tracks it in a transition.
 */
export function useRefresh(): (start?: (refresh: () => void) => void) => Promise<void> {
  const router = useRouter();
  return useCallback(
    async (start = (refresh) => refresh()) => {
      waiting ??= outageOver();
      await waiting;
      expectRefresh();
      start(() => router.refresh());
    },
    [router],
  );
}

/** While it is rendered, the page keeps up with the server. A slow answer delays the next request. */
export function AutoRefresh({ everyMs = 1000 }: { everyMs?: number }): ReactNode {
  const refresh = useRefresh();
  const [refreshing, startRefresh] = useTransition();
  const [round, setRound] = useState(0);
  useEffect(() => {
    if (refreshing) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      void refresh(startRefresh).then(() => setRound(round + 1));
    }, everyMs);
    return () => clearInterval(timer);
  }, [refreshing, everyMs, refresh, round]);
  // The layout is read beside the page, so its counts may be from just before the work ended.
  useEffect(() => {
    const { href } = location;
    return () => {
      if (location.href === href) void refresh();
    };
  }, [refresh]);
  return null;
}
