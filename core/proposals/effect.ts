import { byChange } from '@/core/comparisons/comparison';
import { formatPercentDelta } from '@/core/format/number';
import { bothSides, type Sides } from '@/core/runs/sides';
import { excerpt } from '@/core/text';
import { assertionsPassed, type Measurement } from './accept';
import type { BenchmarkEffect, Effect, Figures, Flag, MomentResult, Stage } from './proposal';

const MOST_CHANGED = 100;

/** A measurement, and its part in a candidate's test. */
export interface Step extends Measurement {
  stage: Stage;
  held_out: boolean;
}

function figuresOf({ trials, comparison: { totals, prompts } }: Measurement): Sides<Figures> {
  return bothSides((side) => {
    const { score, prompts_passed, tokens } = totals[side];
    return { score, prompts_passed, tokens, assertions_passed: assertionsPassed(trials[side], prompts) };
  });
}

/** The figures are those of the last step. A prompt that ran twice counts as it did the second time. */
export function effectOf(steps: readonly Step[], last: Step): Effect {
  const latest = new Map(
    steps.flatMap(({ comparison: { prompts }, held_out }) =>
      prompts.map((prompt) => [prompt.id, { prompt, held_out }]),
    ),
  );

  const changed = [...latest.values()]
    .filter(({ prompt }) => prompt.flip !== null)
    .sort((a, b) => byChange(a.prompt, b.prompt) || Number(b.held_out) - Number(a.held_out))
    .slice(0, MOST_CHANGED)
    .map(({ prompt, held_out }) => {
      const capture_ids = bothSides((side) => prompt[side].capture_id);
      return { id: prompt.id, text: excerpt(prompt.text, 300), change: prompt.change, held_out, capture_ids };
    });
  const { verdict, token_delta_pct, prompts } = last.comparison;
  return { stage: last.stage, verdict, prompts: prompts.length, token_delta_pct, changed, ...figuresOf(last) };
}

/** In the order of `moments`, less those that the test did not reach. */
export function momentResults(
  steps: readonly Step[],
  moments: readonly Pick<MomentResult, 'id' | 'failing'>[],
): MomentResult[] {
  return moments.flatMap((moment) =>
    steps.flatMap(({ comparison, held_out }) => {
      const prompt = comparison.prompts.find(({ id }) => id === moment.id);
      if (!prompt) return [];
      const counts = bothSides((side) => {
        const { passed, trials, capture_id } = prompt[side];
        return { passed, trials, capture_id };
      });
      return { ...moment, held_out, ...counts };
    }),
  );
}

export function benchmarkEffect(run_id: string, measured: Measurement): BenchmarkEffect {
  const { verdict, prompts } = measured.comparison;
  return { run_id, benchmarks: 1, verdict, prompts: prompts.length, ...figuresOf(measured) };
}

/** Two benchmarks' effects as one, with the first one's run. Verdicts that differ establish nothing together. */
export function addBenchmarkEffects(a: BenchmarkEffect, b: BenchmarkEffect): BenchmarkEffect {
  const prompts = a.prompts + b.prompts;
  const figures = bothSides((side): Figures => {
    const [x, y] = [a[side], b[side]];
    return {
      score: x.score === null || y.score === null ? null : (x.score * a.prompts + y.score * b.prompts) / prompts,
      prompts_passed: x.prompts_passed + y.prompts_passed,
      assertions_passed: x.assertions_passed + y.assertions_passed,
      tokens: x.tokens === null || y.tokens === null ? null : x.tokens + y.tokens,
    };
  });
  const verdict = a.verdict === b.verdict ? a.verdict : 'inconclusive';
  return { run_id: a.run_id, benchmarks: a.benchmarks + b.benchmarks, verdict, prompts, ...figures };
}

export function costFlags({ comparison }: Measurement): Flag[] {
  if (comparison.verdict !== 'cost_regression' && comparison.leans_to !== 'cost_regression') return [];
  const growth = formatPercentDelta(comparison.growth_pct);
  return [
    { kind: 'cost_growth', message: `Its ${comparison.growth_basis} grew by more than its gain is worth: ${growth}` },
  ];
}
