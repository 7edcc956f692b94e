import { known, mean } from '@/core/arithmetic';
import { assertionLabel } from '@/core/captures/score';
import { groupBy } from '@/core/group-by';
import type { AssertionResult } from '@/core/records/capture';
import { mostlyPassed, type PassCount, passCountOf } from '@/core/runs/pass-count';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import type { AssertionComparison, FreshTrial, PromptComparison, PromptSide } from './comparison';
import { flipOf, judgeFlips } from './flip-rule';
import type { PromptPair, Trials } from './pair-trials';
import { SCORE_STEP, tidy } from './thresholds';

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

function compareAssertions(trials: Sides<TrialResult[]>): AssertionComparison[] {
  const groups = bothSides((side) => groupBy(trials[side].flatMap(labelled), ({ label }) => label));
  return [...new Set([...groups.candidate.keys(), ...groups.baseline.keys()])].map((label) => {
    const results = bothSides((side) => groups[side].get(label) ?? []);
    const counts = bothSides((side) => (results[side].length > 0 ? passCountOf(results[side]) : null));
    const failed = [...results.candidate, ...results.baseline].find(({ passed }) => !passed);
    return {
      label,
      change: changeOf(counts),
      ...counts,
      expected: textOrNull(failed?.expected),
      actual: textOrNull(failed?.actual),
    };
  });
}

function pointsOf(trials: Trials, key: 'score' | 'untimed_score'): number {
  return 100 * (mean(trials.map((trial) => trial[key])) ?? 0);
}

function sideOf(trials: Trials): PromptSide {
  const count = passCountOf(trials);
  const score = tidy(pointsOf(trials, 'score'));
  const distance = (trial: Trials[0]): number => Math.abs(100 * trial.score - score);
  const [typical = trials[0]] = trials
    .filter(({ passed }) => passed === mostlyPassed(count))
    .sort((a, b) => distance(a) - distance(b) || a.trial - b.trial);
  const tokens = mean(known(trials.map((trial) => trial.total_tokens)));
  return { ...count, score, tokens, capture_id: typical.capture_id, failure: typical.failure };
}

function comparePrompt(pair: PromptPair): PromptComparison {
  const sides = bothSides((side) => sideOf(pair[side]));
  const deltaOf = (key: 'score' | 'untimed_score'): number =>
    tidy(pointsOf(pair.candidate, key) - pointsOf(pair.baseline, key));
  const score_delta = deltaOf('score');
  const flip = flipOf(sides);
  const direction = score_delta > 0 ? 'better' : 'worse';
  return {
    id: pair.id,
    text: pair.text,
    change: flip ?? (Math.abs(score_delta) < SCORE_STEP ? 'unchanged' : direction),
    flip,
    score_delta,
    untimed_delta: deltaOf('untimed_score'),
    ...sides,
    assertions: compareAssertions(pair),
    fresh: null,
  };
}

function freshCounts(trials: FreshTrial[]): PromptComparison['fresh'] {
  return bothSides((side) => {
    const own = trials.filter((trial) => trial.side === side);
    return { ...passCountOf(own), capture_ids: own.map(({ capture_id }) => capture_id) };
  });
}

/** Fresh trials decide what a flip is called, and touch no score. */
export function comparePrompts(pairs: PromptPair[], fresh: readonly FreshTrial[]): PromptComparison[] {
  const prompts = pairs.map(comparePrompt);
  const outcomes = judgeFlips(prompts, fresh);
  const trialsOf = groupBy(fresh, (trial) => trial.prompt_id);
  return prompts.map((prompt) => {
    const trials = prompt.flip && trialsOf.get(prompt.id);
    return trials
      ? { ...prompt, change: outcomes.get(prompt.id) ?? prompt.change, fresh: freshCounts(trials) }
      : prompt;
  });
}
