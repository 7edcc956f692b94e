'use client';

import { useLinkStatus } from 'next/link';
import type { ReactNode } from 'react';

/** A thin bar along the top of the window. It starts late, so a quick answer never shows it. */
export function LoadingBar(): ReactNode {
  return <span aria-hidden className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-load bg-accent" />;
}

/** Put inside a `Link`: the page in view stays until the next one is ready, and this shows that it is on its way. */
export function LinkLoading(): ReactNode {
  return useLinkStatus().pending && <LoadingBar />;
}
