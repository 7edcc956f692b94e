import { useRouter } from 'next/navigation';
import { useCallback } from 'react';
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
