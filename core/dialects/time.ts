const LAST_DATE_MS = Date.UTC(9999, 0);

/** Milliseconds since 1970 from an ISO date, or from seconds or milliseconds; providers send all three, and 0 for none. */
export function timeOf(value: unknown): number | null {
  const time =
    typeof value === 'number'
      ? value < 1e11
        ? value * 1000
        : value
      : typeof value === 'string'
        ? Date.parse(value)
        : 0;
  return time > 0 && time < LAST_DATE_MS ? Math.round(time) : null;
}
