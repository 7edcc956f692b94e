import { assertionLabel } from '@/core/captures/score';
import { groupBy } from '@/core/group-by';
import type { AssertionResult } from '@/core/records/capture';
import { type PassCount, passCountOf } from '@/core/runs/pass-count';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import type { AssertionComparison } from './comparison';
import { flipOf } from './flip-rule';

/** Assertions are matched by what they check, so that adding one does not shift the others. Repeats are numbered. */
function labelled({ assertions }: TrialResult): Array<AssertionResult & { label: string }> {
  const seen = new Map<string, number>();
  return assertions
    .filter(({ passed }) => typeof passed === 'boolean')
    .map((result) => {
      const label = assertionLabel(result);
      const count = (seen.get(label) ?? 0) + 1;
      seen.set(label, count);
      return { ...result, label: count > 1 ? `${label} #${count}` : label };
    });
}

function changeOf({ baseline, candidate }: Sides<PassCount | null>): AssertionComparison['change'] {
  if (!baseline) return 'added';
  if (!candidate) return 'removed';
  const gain = candidate.passed * baseline.trials - baseline.passed * candidate.trials;
  if (gain === 0) return 'unchanged';
  return flipOf({ baseline, candidate }) ?? (gain > 0 ? 'better' : 'worse');
}

const textOrNull = (value: unknown): string | null => (typeof value === 'string' ? value : null);

export function compareAssertions(trials: Sides<TrialResult[]>): AssertionComparison[] {
  const groups = bothSides((side) => groupBy(trials[side].flatMap(labelled), ({ label }) => label));
  return [...new Set([...groups.candidate.keys(), ...groups.baseline.keys()])].map((label) => {
    const results = bothSides((side) => groups[side].get(label) ?? []);
    const tallies = bothSides((side) => (results[side].length > 0 ? passCountOf(results[side]) : null));
    const failed = [...results.candidate, ...results.baseline].find(({ passed }) => !passed);
    return {
      label,
      change: changeOf(tallies),
      ...tallies,
      expected: textOrNull(failed?.expected),
      actual: textOrNull(failed?.actual),
    };
  });
}
