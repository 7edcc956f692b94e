'use client';

import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { findOutage, lastOutage, OUTAGE_POLL_MS, OUTAGES, watchOutage } from '@/components/ui/connection';
import { Notice } from '@/components/ui/notice';
import { SignInAgain } from '@/components/ui/use-action';

/** Says why a page has stopped keeping up. It floats, so that the page does not shift while someone uses it. */
export function OutageNotice(): ReactNode {
  const outage = useSyncExternalStore(watchOutage, lastOutage, () => null);
  useEffect(() => {
    if (!outage) return;
    const timer = setInterval(() => document.hidden || findOutage(), OUTAGE_POLL_MS);
    return () => clearInterval(timer);
  }, [outage]);
  if (!outage) return null;
  return (
    <div className="fixed inset-x-4 top-2 z-30 mx-auto max-w-md rounded-lg bg-surface shadow-lg">
      <Notice tone="warn" title={OUTAGES[outage]}>
        {outage === 'signed out' ? <SignInAgain /> : 'This page carries on by itself once it is back.'}
      </Notice>
    </div>
  );
}
