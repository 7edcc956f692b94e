import { groupBy } from '@/core/group-by';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import type { TrialComparison } from './comparison';
import { FEWEST_TESTED } from './paired-test';

export type Trials = [TrialResult, ...TrialResult[]];

/** The scored trials that each run has of one prompt. */
export interface PromptPair extends Sides<Trials> {
  id: string;
  text: string;
}

function isSome(trials: TrialResult[]): trials is Trials {
  return trials.length > 0;
}

/** In order of id, so that nothing depends on the order in which trials finished. */
export function pairTrials(
  trials: Sides<readonly TrialResult[]>,
): { pairs: PromptPair[] } & Pick<TrialComparison, 'left_out'> {
  const groups = bothSides((side) => groupBy(trials[side], (trial) => trial.prompt_id));
  const pairs: PromptPair[] = [];
  const left_out: TrialComparison['left_out'] = [];
  for (const id of [...new Set([...groups.baseline.keys(), ...groups.candidate.keys()])].sort()) {
    const own = bothSides((side) => groups[side].get(id));
    const text = own.candidate?.[0]?.prompt_text || own.baseline?.[0]?.prompt_text || '';
    const { baseline, candidate } = bothSides((side) => own[side]?.filter((trial) => !trial.errored) ?? []);
    if (isSome(baseline) && isSome(candidate)) pairs.push({ id, text, baseline, candidate });
    else if (own.baseline && own.candidate) left_out.push({ id, text, reason: 'errored' });
    else left_out.push({ id, text, reason: own.baseline ? 'only_in_baseline' : 'only_in_candidate' });
  }
  return { pairs, left_out };
}

/** What the tests count as a pair: a prompt, or each of its trials where the prompts are too few and equally often tried. */
export function testedPairs(pairs: PromptPair[]): PromptPair[] {
  const counts = new Set(pairs.flatMap(({ baseline, candidate }) => [baseline.length, candidate.length]));
  if (pairs.length >= FEWEST_TESTED || counts.size > 1) return pairs;
  return pairs.flatMap((pair) => {
    const { baseline, candidate } = bothSides((side) => pair[side].toSorted((a, b) => a.trial - b.trial));
    return baseline.map((trial, index) => ({
      ...pair,
      baseline: [trial],
      candidate: [candidate[index] as TrialResult],
    }));
  });
}
