// Estimates with 95% intervals from loads. The loads of one session are alike, so it is sessions that count as the sample.
import { sum } from '@/core/arithmetic';

export interface Estimate {
  value: number;
  /** Null where there are too few sessions for one. */
  interval: [number, number] | null;
}

export const FEWEST_SESSIONS = 5;
const Z = 1.959964;

/** Student's t at 97.5%, by the Cornish-Fisher expansion, which is within 0.4% from four degrees of freedom. */
function studentT(freedom: number): number {
  const terms = [
    (Z ** 3 + Z) / 4,
    (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / 96,
    (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / 384,
  ];
  return Z + sum(terms.map((term, index) => term / freedom ** (index + 1)));
}

/** The share of loads that are true, by Wilson's interval on Kish's effective size. Each list is one session's loads. */
export function estimateShare(sessions: boolean[][]): Estimate | null {
  const all = sessions.flat();
  if (all.length === 0) return null;
  const value = all.filter(Boolean).length / all.length;
  if (sessions.length < FEWEST_SESSIONS) return { value, interval: null };
  const size = all.length ** 2 / sum(sessions.map(({ length }) => length ** 2));
  const centre = (value * size + Z ** 2 / 2) / (size + Z ** 2);
  const reach = (Z * Math.sqrt(size * value * (1 - value) + Z ** 2 / 4)) / (size + Z ** 2);
  return { value, interval: [value === 0 ? 0 : centre - reach, value === 1 ? 1 : centre + reach] };
}

/** The mean cost of a load. Costs have a long tail, so the interval is taken on a log scale. */
export function estimateMean(given: number[][]): Estimate | null {
  const sessions = given.filter(({ length }) => length > 0);
  const count = sessions.flat().length;
  if (count === 0) return null;
  const total = sum(sessions.map(sum));
  const value = total / count;
  if (sessions.length < FEWEST_SESSIONS) return { value, interval: null };
  if (total === 0) return { value, interval: [0, 0] };
  const squares = sum(sessions.map((costs) => ((sum(costs) - value * costs.length) / total) ** 2));
  const factor = Math.exp(
    studentT(sessions.length - 1) * Math.sqrt((squares * sessions.length) / (sessions.length - 1)),
  );
  return { value, interval: [value / factor, value * factor] };
}

/** Whether `after` differs from `before` at 95%, by Newcombe's combination of their intervals. Null if one has none. */
export function direction(before: Estimate | null, after: Estimate | null): 'up' | 'down' | 'unclear' | null {
  if (!before?.interval || !after?.interval) return null;
  const change = after.value - before.value;
  if (change > Math.hypot(after.value - after.interval[0], before.interval[1] - before.value)) return 'up';
  return -change > Math.hypot(after.interval[1] - after.value, before.value - before.interval[0]) ? 'down' : 'unclear';
}
