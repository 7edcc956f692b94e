'use client';

import { useRouter } from 'next/navigation';
import { createContext, type ReactNode, use, useEffect, useMemo } from 'react';
import { formatDateTime, formatShortTime, type Instant } from '@/core/time/time';
import { rememberPreference, ZONE_COOKIE } from './preferences';

interface Clock {
  zone: string;
  /** When the server rendered the page, so that the server and the browser agree on what is recent. */
  now: number;
}

const ClockContext = createContext<Clock>({ zone: 'UTC', now: 0 });

export function useClock(): Clock {
  return use(ClockContext);
}

/** On a browser's first visit, the clock has another zone until the server has learnt this one. */
export function browserZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** Everything renders in the zone that the server knows; if the browser's differs, it tells the server and refreshes. */
export function ClockProvider({ zone, now, children }: Clock & { children: ReactNode }): ReactNode {
  const router = useRouter();
  useEffect(() => {
    if (browserZone() === zone) return;
    rememberPreference(ZONE_COOKIE, browserZone());
    router.refresh();
  }, [zone, router]);
  const clock = useMemo(() => ({ zone, now }), [zone, now]);
  return <ClockContext value={clock}>{children}</ClockContext>;
}

/** An instant in the viewer's time zone: short by default, to the second with `full`. */
export function Time({ value, full = false }: { value: Instant; full?: boolean }): ReactNode {
  const { zone, now } = useClock();
  const exact = formatDateTime(value, zone);
  return (
    <time
      dateTime={new Date(value).toISOString()}
      title={`${exact} (${zone})`}
      className={full ? undefined : 'whitespace-nowrap'}
    >
      {full ? exact : formatShortTime(value, zone, now)}
    </time>
  );
}
