import { useEffect, useEffectEvent, useState } from 'react';

export type Outage = 'server' | 'database';

const POLL_MS = 2000;

async function findOutage(): Promise<Outage | null> {
  const response = await fetch('/api/health').catch(() => null);
  if (response?.ok) return null;
  // What is not JSON comes from a proxy in front of the server.
  return response?.headers.get('content-type')?.includes('json') ? 'database' : 'server';
}

/** What is down, if anything. It goes on asking during an outage, and tells when that is over. */
export function useOutage(onOver: () => void): Outage | null {
  const [outage, setOutage] = useState<Outage | null>(null);
  const over = useEffectEvent(onOver);
  useEffect(() => {
    let watching = true;
    async function check(wasDown: boolean): Promise<void> {
      const found = await findOutage();
      if (!watching) return;
      setOutage(found);
      if (found) setTimeout(() => watching && check(true), POLL_MS);
      else if (wasDown) over();
    }
    void check(false);
    return () => {
      watching = false;
    };
  }, []);
  return outage;
}
