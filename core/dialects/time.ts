import { asNumber } from '@/core/json';

const LAST_DATE_MS = Date.UTC(9999, 0);

/** Milliseconds since 1970 from an ISO date, or from seconds or milliseconds; providers send all three, and 0 for none. */
export function timeOf(value: unknown): number | null {
  const given = typeof value === 'string' ? Date.parse(value) : (asNumber(value) ?? 0);
  const time = typeof value === 'number' && given < 1e11 ? given * 1000 : given;
  return time > 0 && time < LAST_DATE_MS ? Math.round(time) : null;
}
