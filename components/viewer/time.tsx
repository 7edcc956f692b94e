'use client';

import type { ReactNode } from 'react';
import { formatDateTime, formatShortTime, type Instant } from '@/core/time/time';
import { useClock } from './clock';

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
