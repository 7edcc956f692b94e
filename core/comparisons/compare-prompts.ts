import { known, mean } from '@/core/arithmetic';
import { groupBy } from '@/core/group-by';
import { mostlyPassed, passCountOf } from '@/core/runs/pass-count';
import { bothSides } from '@/core/runs/sides';
import { compareAssertions } from './compare-assertions';
import type { FreshTrial, PromptComparison, PromptSide } from './comparison';
import { flipOf, judgeFlips } from './flip-rule';
import type { PromptPair, Trials } from './pair-trials';
import { SCORE_STEP, tidy } from './thresholds';

function pointsOf(trials: Trials, key: 'score' | 'untimed_score'): number {
  return 100 * (mean(trials.map((trial) => trial[key])) ?? 0);
}

function sideOf(trials: Trials): PromptSide {
  const tally = passCountOf(trials);
  const score = tidy(pointsOf(trials, 'score'));
  const distance = (trial: Trials[0]): number => Math.abs(100 * trial.score - score);
  const [typical = trials[0]] = trials
    .filter(({ passed }) => passed === mostlyPassed(tally))
    .sort((a, b) => distance(a) - distance(b) || a.trial - b.trial);
  const tokens = mean(known(trials.map((trial) => trial.total_tokens)));
  return { ...tally, score, tokens, capture_id: typical.capture_id, failure: typical.failure };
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

function freshTallies(trials: FreshTrial[]): PromptComparison['fresh'] {
  return bothSides((side) => {
    const own = trials.filter((trial) => trial.side === side);
    return { ...passCountOf(own), capture_ids: own.map(({ capture_id }) => capture_id) };
  });
}

/** Fresh trials decide what a flip is called, and touch no score. */
export function comparePrompts(pairs: PromptPair[], fresh: readonly FreshTrial[]): PromptComparison[] {
  const prompts = pairs.map(comparePrompt);
  const findings = judgeFlips(prompts, fresh);
  const trialsOf = groupBy(fresh, (trial) => trial.prompt_id);
  return prompts.map((prompt) => {
    const trials = prompt.flip && trialsOf.get(prompt.id);
    return trials
      ? { ...prompt, change: findings.get(prompt.id) ?? prompt.change, fresh: freshTallies(trials) }
      : prompt;
  });
}
