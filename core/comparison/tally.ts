import type { Flip, Sides, Tally } from './comparison';

export function tallyOf(results: ReadonlyArray<{ passed: boolean | null }>): Tally {
  return { passed: results.filter(({ passed }) => passed).length, trials: results.length };
}

export function mostlyPassed({ passed, trials }: Tally): boolean {
  return passed * 2 > trials;
}

export function flipOf({ baseline, candidate }: Sides<Tally>): Flip | null {
  if (mostlyPassed(baseline) === mostlyPassed(candidate)) return null;
  return mostlyPassed(baseline) ? 'newly_failing' : 'newly_passing';
}
