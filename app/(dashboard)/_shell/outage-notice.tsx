'use client';

import type { ReactNode } from 'react';
import { OUTAGES } from '@/components/ui/connection';
import { Notice } from '@/components/ui/notice';
import { SignInAgain } from '@/components/ui/use-action';
import { useOutage } from '@/components/ui/use-outage';

/** Says why a page has stopped keeping up. It floats, so that nothing moves under the hand. */
export function OutageNotice(): ReactNode {
  const outage = useOutage();
  if (!outage) return null;
  return (
    <div className="fixed inset-x-4 top-2 z-30 mx-auto max-w-md rounded-lg bg-surface shadow-lg [body:has([data-page-error])_&]:hidden">
      <Notice tone="warn" title={OUTAGES[outage]}>
        {outage === 'signed out' ? <SignInAgain /> : 'This page carries on by itself once it is back.'}
      </Notice>
    </div>
  );
}
