'use client';

import { type ReactNode, useEffect, useState, useTransition } from 'react';
import { useRefresh } from './use-refresh';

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
