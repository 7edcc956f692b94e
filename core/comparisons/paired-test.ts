import { mean, sum } from '@/core/arithmetic';
import { signFlipTest, type TestResult } from './sign-flip-test';
import { ALPHA, tidy } from './thresholds';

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
