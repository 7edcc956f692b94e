import { createHash } from 'node:crypto';
import { mean, sum } from '@/core/arithmetic';
import { ALPHA, tidy } from './thresholds';

/** Every subset of this many differences is gone through, so with no more non-zero ones the p-value is exact. */
const BLOCK = 14;

/** With fewer pairs, even a unanimous move has p = 2 / 2ⁿ above 0.05. */
const FEWEST_PAIRS = 6;

export interface TestResult {
  /** Two-sided. */
  p: number;
  /** Of the mean difference, at 95%; unbounded where the pairs are too few. */
  interval: [number, number];
}

/** The sum and size of each subset, at the index whose bits name its members. */
function subsetsOf(values: number[]): { sums: Float64Array; sizes: Uint32Array } {
  const sums = new Float64Array(2 ** values.length);
  const sizes = new Uint32Array(sums.length);
  for (const [bit, value] of values.entries()) {
    const known = 1 << bit;
    for (let subset = 0; subset < known; subset++) {
      sums[known + subset] = (sums[subset] ?? 0) + value;
      sizes[known + subset] = (sizes[subset] ?? 0) + 1;
    }
  }
  return { sums, sizes };
}

/** In ascending order. Each subset of the largest differences is joined by a fixed pseudo-random subset of the rest. */
function subsetMeans(differences: readonly number[]): Float64Array {
  const largestFirst = differences.toSorted((a, b) => Math.abs(b) - Math.abs(a));
  const { sums, sizes } = subsetsOf(largestFirst.slice(0, BLOCK));
  for (let start = BLOCK; start < largestFirst.length; start += BLOCK) {
    const block = subsetsOf(largestFirst.slice(start, start + BLOCK));
    const bytes = createHash('shake256', { outputLength: 2 * sums.length })
      .update(String(start))
      .digest();
    for (let subset = 0; subset < sums.length; subset++) {
      const drawn = bytes.readUInt16LE(2 * subset) & (block.sums.length - 1);
      sums[subset] = (sums[subset] ?? 0) + (block.sums[drawn] ?? 0);
      sizes[subset] = (sizes[subset] ?? 0) + (block.sizes[drawn] ?? 0);
    }
  }
  return sums
    .map((sum, subset) => tidy(sum / (sizes[subset] ?? 0)))
    .subarray(1)
    .sort();
}

/**
 * The paired permutation test. If two versions are alike, each difference is as likely to have had the other sign,
 * whatever the scores' distribution. Turning the signs of a subset raises the total exactly when that subset's mean is
 * negative, so the subsets' means give both the p-value and the shifts that the test would not reject.
 */
export function signFlipTest(differences: readonly number[]): TestResult {
  if (differences.length >= FEWEST_PAIRS && differences.every((value) => value === 0))
    return { p: 1, interval: [0, 0] };
  const means = subsetMeans(differences);
  // The empty subset, which is the outcome that was seen, counts in both tails.
  const outcomes = means.length + 1;
  const notAbove = means.findLastIndex((mean) => mean <= 0) + 2;
  const notBelow = outcomes - (means.findLastIndex((mean) => mean < 0) + 1);
  const rank = Math.ceil((outcomes * ALPHA) / 2) - 1;
  return {
    p: Math.min(1, (2 * Math.min(notAbove, notBelow)) / outcomes),
    interval: [means[rank - 1] ?? -Infinity, means[means.length - rank] ?? Infinity],
  };
}

interface Student {
  /** The chance of a smaller |t|, in terms of atan(|t| / √(pairs − 1)). */
  within(angle: number): number;
  critical: number;
}

/** Student's distribution by the number of pairs. It has a closed form for each. */
const STUDENT: Record<number, Student> = {
  3: { within: (angle) => Math.sin(angle), critical: 4.30265273 },
  4: { within: (angle) => (2 * angle + Math.sin(2 * angle)) / Math.PI, critical: 3.182446305 },
  5: { within: (angle) => Math.sin(angle) * (1 + Math.cos(angle) ** 2 / 2), critical: 2.776445105 },
};

/** With fewer, no test can reject. */
export const FEWEST_TESTED = 3;

/** Whether this many differences that are not 0 could reject at all, if they were equal. */
export function canReject(moved: number, pairs: number): boolean {
  return pairedTest(Array.from({ length: Math.min(pairs, 20) }, (_, index) => +(index < Math.min(moved, 8)))).p < ALPHA;
}

/**
 * The sign-flip test, except with 3 to 5 pairs, where it could never reject: there Student's t stands in. That holds
 * for passing and failing too, since between like versions a pair flips one way with a chance of at most 1/4.
 */
export function pairedTest(differences: readonly number[]): TestResult {
  const pairs = differences.length;
  const student = STUDENT[pairs];
  if (!student) return signFlipTest(differences);
  const centre = tidy(mean(differences) ?? 0);
  const error = Math.sqrt(sum(differences.map((value) => (value - centre) ** 2)) / (pairs - 1) / pairs);
  const margin = student.critical * error;
  return {
    p: 1 - student.within(Math.atan2(Math.abs(centre), error * Math.sqrt(pairs - 1))),
    interval: [tidy(centre - margin), tidy(centre + margin)],
  };
}
