import { useEffect, useSyncExternalStore } from 'react';
import { findOutage, lastOutage, OUTAGE_POLL_MS, type Outage, watchOutage } from './connection';

/** The outage that a request last met. It goes on asking until that is over. */
export function useOutage(): Outage | null {
  const outage = useSyncExternalStore(watchOutage, lastOutage, () => null);
  useEffect(() => {
    if (!outage) return;
    const timer = setInterval(() => document.hidden || findOutage(), OUTAGE_POLL_MS);
    return () => clearInterval(timer);
  }, [outage]);
  return outage;
}
