import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { trialResult } from '@/testing/trial-results';
import { runPassed, summarizeRun } from './summarize-run';
import type { TrialResult } from './trial-result';

function trial(prompt_id: string, passed: boolean, fields: Partial<TrialResult> = {}): TrialResult {
  const usage = { input_tokens: 80, tool_schema_tokens: 30, total_tokens: 100, cost_usd: 0.1 };
  return trialResult(prompt_id, passed ? 1 : 0, { assertions: [{ type: 'regex', passed }], ...usage, ...fields });
}

describe('summarizeRun', () => {
  it('weighs prompts alike, however many trials each has', () => {
    const { summary } = summarizeRun([trial('a', true), trial('a', true), trial('a', true), trial('b', false)]);
    expect(summary).toMatchObject({
      score: 50,
      pass_rate: 0.5,
      assertions_passed: 3,
      assertions_failed: 1,
      pass_k: [0.5],
    });
  });

  it('passes a prompt on most of its trials, and not on half', () => {
    const trials = [true, true, false].map((passed) => trial('most', passed));
    const { prompts } = summarizeRun([...trials, trial('half', true), trial('half', false)]);
    expect(prompts).toMatchObject([
      { passed: true, flaky: true },
      { passed: false, flaky: true },
    ]);
  });

  it('counts an errored trial in tokens and cost, and in no score', () => {
    const { summary, prompts } = summarizeRun([
      trial('a', true),
      trial('a', false, { errored: true }),
      trial('b', false, { errored: true }),
    ]);
    expect(summary).toMatchObject({ score: 100, pass_rate: 1, assertions_failed: 0, trials_errored: 2, cost_usd: 0.3 });
    expect(summary).toMatchObject({
      total_tokens: 300,
      tool_schema_tokens: 90,
      data_tokens: 150,
      tokens_per_assertion_passed: 300,
    });
    expect(prompts[1]).toMatchObject({ score: null, passed: null });
  });

  it("gives Student's interval over the prompts' scores", () => {
    const { summary } = summarizeRun(Array.from({ length: 10 }, (_, at) => trial(`p${at}`, true, { score: at % 2 })));
    expect(summary.score_interval).toEqual([expect.closeTo(12.3, 1), expect.closeTo(87.7, 1)]);
  });

  it.each([
    [1, 66.37, 100],
    [0, 0, 33.63],
  ])('gives nine prompts that all score %d the exact binomial interval', (score, low, high) => {
    const { summary } = summarizeRun(Array.from({ length: 9 }, (_, at) => trial(`p${at}`, true, { score })));
    expect(summary.score_interval).toEqual([expect.closeTo(low, 1), expect.closeTo(high, 1)]);
  });

  it('leaves what is unknown null', () => {
    const { summary } = summarizeRun([trial('a', false, { cost_usd: null })]);
    expect(summary).toMatchObject({
      cost_usd: null,
      unpriced: 1,
      tokens_per_assertion_passed: null,
      score_interval: null,
    });
    expect(summarizeRun([]).summary).toMatchObject({ score: null, total_tokens: null, pass_k: [] });
  });

  it('lists prompts in the order of the plan, those without trials included', () => {
    const plan = ['b', 'c', 'a'].map((id) => ({ id, text: id }));
    expect(summarizeRun([trial('a', true), trial('b', true)], plan).prompts.map(({ id }) => id)).toEqual([
      'b',
      'c',
      'a',
    ]);
  });

  it('gives as pass^k the share of the sets of k trials that all passed', () => {
    const shareOfSets = (outcomes: boolean[], k: number) => {
      const masks = Array.from({ length: 2 ** outcomes.length }, (_, mask) => mask);
      const sets = masks
        .map((mask) => outcomes.filter((_, bit) => mask & (1 << bit)))
        .filter((set) => set.length === k);
      return sets.filter((set) => set.every(Boolean)).length / sets.length;
    };
    const grids = fc.array(fc.array(fc.boolean(), { minLength: 1, maxLength: 6 }), { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(grids, (grid) => {
        const { pass_k } = summarizeRun(
          grid.flatMap((row, id) => row.map((passed) => trial(`p${id}`, passed))),
        ).summary;
        expect(pass_k).toHaveLength(Math.min(...grid.map((row) => row.length)));
        for (const [index, chance] of pass_k.entries()) {
          expect(chance).toBeCloseTo(grid.reduce((sum, row) => sum + shareOfSets(row, index + 1), 0) / grid.length, 10);
        }
      }),
      { seed: 1 },
    );
  });
});

it.each([
  [{}, true],
  [{ score: 79.99999999999999 }, true],
  [{ score: 79.9 }, false],
  [{ pass_rate: 0.9 }, false],
  [{ pass_rate: 0.9, min_pass_rate: 0.9 }, true],
  [{ status: 'incomplete' }, false],
  [{ status: 'running' }, null],
])('a run with %j passes: %s', (fields, passed) => {
  expect(runPassed({ status: 'complete', score: 80, pass_rate: 1, pass_score: 80, min_pass_rate: 1, ...fields })).toBe(
    passed,
  );
});
