import type { CaptureSummary } from './views';

export const MOST_ROWS = 200;

/** `arrived` marks a row that the live tail added, which stands by its arrival and not by its time. */
export type ListedCapture = CaptureSummary & { arrived?: boolean };

/** New captures go on top. One that is listed already, and has changed, keeps its place. */
export function withArrivals(rows: ListedCapture[], arrivals: CaptureSummary[]): ListedCapture[] {
  const fresh = new Map(arrivals.map((capture) => [capture.id, capture]));
  const kept = rows.map((row) => {
    const changed = fresh.get(row.id);
    fresh.delete(row.id);
    return changed ? { ...changed, arrived: row.arrived } : row;
  });
  return [...[...fresh.values()].map((capture) => ({ ...capture, arrived: true })), ...kept];
}
