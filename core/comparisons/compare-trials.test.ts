import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { trialResult, trialResults } from '@/testing/trial-results';
import { compareTrials } from './compare-trials';

const nine = (score, rest = {}) => trialResults(Array(9).fill(score), rest);
const tokens = (total_tokens) => ({ total_tokens });
const priced = (cost_usd, uncached_cost_usd = cost_usd) => ({ cost_usd, uncached_cost_usd });
const compare = (baseline, candidate, options?) => compareTrials({ baseline, candidate }, options);
const oneFailing = trialResults([0, 1, 1, 1, 1, 1, 1, 1, 1]);
const freshRounds = (count, baseline, candidate) =>
  Array(count)
    .fill([
      { side: 'baseline', prompt_id: 'p0', capture_id: 'b', passed: baseline },
      { side: 'candidate', prompt_id: 'p0', capture_id: 'c', passed: candidate },
    ])
    .flat();

describe('the verdict', () => {
  it.each([
    ['regressed', 'a drop, whatever it saves', 0.7, 500],
    ['regressed', 'a drop of exactly 1 point', 0.79, 1000],
    ['regressed', 'a drop that also costs more', 0.7, 2000],
    ['cost_regression', 'growth for nothing', 0.8, 1101],
    ['cost_regression', 'growth for too little', 0.849, 1200],
    ['acceptable', 'growth for exactly 0.25 points a percent', 0.85, 1200],
    ['improved', 'a gain with growth of exactly 10%', 0.81, 1100],
    ['improved', 'a saving at the same score', 0.8, 899],
    ['unchanged', 'moves under both thresholds', 0.791, 1099],
    ['inconclusive', 'a saving with a small loss', 0.795, 500],
    ['inconclusive', 'growth of exactly 10%', 0.8, 1100],
  ])('is %s for %s', (verdict, _, score, total) => {
    expect(compare(nine(0.8), nine(score, tokens(total))).verdict).toBe(verdict);
  });

  it.each([3, 5, 9, 50])('is acceptable for 85.3 → 92.1 with 12,450 → 14,220 tokens on %i prompts', (count) => {
    const run = (score, total) => trialResults(Array(count).fill(score), tokens(total));
    const result = compare(run(0.853, 12_450), run(0.921, 14_220));
    expect(result).toMatchObject({
      verdict: 'acceptable',
      score_delta: 6.8,
      score_interval: [6.8, 6.8],
      cost_delta_pct: null,
    });
    expect([result.token_delta_pct?.toFixed(1), result.efficiency?.toFixed(2)]).toEqual(['14.2', '0.48']);
    expect(result.headline).toBe('Acceptable: the score rose 6.8 points, but tokens rose 14.2%.');
  });

  it('leans, and offers fresh trials, while a flip is unconfirmed', () => {
    const result = compare(nine(1), oneFailing);
    expect(result).toMatchObject({
      verdict: 'inconclusive',
      leans_to: 'regressed',
      suggested_trials: null,
      efficiency: null,
    });
    expect(result.headline).toBe(
      'Inconclusive, leaning to a regression: the score fell 11.1 points and 1 prompt newly fails.',
    );
    expect(result.advice).toContain('Confirm 1 changed prompt');
    expect(compare(oneFailing, nine(1)).leans_to).toBe('improved');
    expect(compare(trialResults([1, 1]), trialResults([0, 0]))).toMatchObject({
      verdict: 'inconclusive',
      score_interval: [-100, 100],
    });
  });

  it.each([3, 4, 5])('is regressed when all %i prompts newly fail', (count) => {
    const run = (score) => trialResults(Array(count).fill(score));
    expect(compare(run(1), run(0)).verdict).toBe('regressed');
  });

  it('pairs the trials of one or two prompts, so that more trials can settle them', () => {
    const run = (trials, score, total) =>
      Array.from({ length: trials }, (_, trial) => trialResults([score, score], { trial, ...tokens(total) })).flat();
    expect(compare(run(1, 1, 1000), run(1, 1, 2000))).toMatchObject({ verdict: 'inconclusive', suggested_trials: 4 });
    expect(compare(run(4, 1, 1000), run(4, 1, 2000)).verdict).toBe('cost_regression');
    expect(compare(run(4, 1, 1000), run(4, 0, 1000))).toMatchObject({ verdict: 'regressed', score_delta: -100 });
  });

  it("goes by each prompt's own rate of growth", () => {
    const run = (totals) => totals.map((total, index) => trialResult(`p${index}`, 1, tokens(total)));
    expect(compare(run([500, 2000, 12_000]), run([1000, 4000, 24_000])).verdict).toBe('cost_regression');
    const oneLong = (short, long) => run([...Array(30).fill(short), long]);
    expect(compare(oneLong(100, 10_000), oneLong(50, 15_000)).verdict).toBe('inconclusive');
  });

  it('is not unchanged when flips cancel out', () => {
    expect(compare(trialResults([1, 0, 1]), trialResults([0, 1, 1]))).toMatchObject({
      verdict: 'inconclusive',
      leans_to: 'unchanged',
      score_delta: 0,
    });
  });

  it('follows fresh trials, which change no score', () => {
    const { score_delta, score_interval } = compare(nine(1), oneFailing);
    const broken = compare(nine(1), oneFailing, { fresh: freshRounds(3, true, false) });
    expect(broken).toMatchObject({ verdict: 'regressed', score_delta, score_interval, leans_to: null });
    expect(broken.prompts[0]).toMatchObject({
      change: 'broken',
      fresh: { baseline: { passed: 3 }, candidate: { passed: 0, trials: 3 } },
    });
    const flaky = compare(nine(1), oneFailing, { fresh: freshRounds(2, true, true) });
    expect([flaky.verdict, flaky.leans_to, flaky.prompts[0]?.change]).toEqual(['inconclusive', 'unchanged', 'flaky']);
    expect(compare(oneFailing, nine(1), { fresh: freshRounds(3, false, true) }).verdict).toBe('improved');
  });

  it('does not take one fixed prompt for a gain while others lose more', () => {
    const candidate = trialResults([1, 0, 0, 1, 1, 1, 1, 1, 1]);
    expect(compare(oneFailing, candidate, { fresh: freshRounds(3, false, true) }).verdict).toBe('inconclusive');
  });

  it('is established by neither tool durations nor estimated usage', () => {
    const slow = compare(nine(1), nine(0.6, { untimed_score: 1, passed: true }));
    expect(slow).toMatchObject({ verdict: 'inconclusive', leans_to: 'unchanged', score_delta: -40, timing_only: true });
    expect(slow.headline).toContain('tool durations alone');
    const guessed = compare(nine(1), nine(1, { total_tokens: 2000, usage_estimated: true }));
    expect(guessed).toMatchObject({
      verdict: 'inconclusive',
      token_delta_pct: 100,
      estimate_only: true,
      growth_p: null,
    });
    expect(guessed.headline).toContain('estimated usage alone');
  });

  it('still sees a change behind slow tools or one estimate', () => {
    expect(compare(nine(0.9), nine(0.4, { untimed_score: 0.7 })).verdict).toBe('regressed');
    const dearer = nine(1, tokens(2000)).with(0, trialResult('p0', 1, { usage_estimated: true }));
    expect(compare(nine(1), dearer)).toMatchObject({
      verdict: 'cost_regression',
      usage_estimated: true,
      estimate_only: false,
    });
  });

  it('is unchanged for any run against itself, and mirrors when the runs are swapped', () => {
    const run = fc
      .array(fc.constantFrom(0, 0.3, 2 / 3, 1), { minLength: 1, maxLength: 12, size: 'max' })
      .map((scores) => trialResults(scores));
    const property = fc.property(run, run, (a, b) => {
      expect(compare(a, a.toReversed()).verdict).toBe('unchanged');
      expect(compare(a, b).verdict === 'regressed').toBe(compare(b, a).verdict === 'improved');
      expect(compare(a.toReversed(), b.toReversed())).toEqual(compare(a, b));
    });
    fc.assert(property, { seed: 43 });
  });
});

describe('growth', () => {
  it('goes by uncached cost, so that a cold cache is no regression', () => {
    const result = compare(nine(1, priced(0.002, 0.01)), nine(1, priced(0.01)));
    expect(result).toMatchObject({ verdict: 'unchanged', cost_delta_pct: 0, billed_delta_pct: 400 });
  });

  it('sees a dearer model that uses fewer tokens', () => {
    const result = compare(nine(1, priced(0.01)), nine(1, { ...priced(0.02), total_tokens: 900 }));
    expect(result).toMatchObject({
      verdict: 'cost_regression',
      growth_basis: 'cost',
      token_delta_pct: -10,
      efficiency: null,
    });
  });

  it('goes by tokens where a run is unpriced, in part or whole, or was free', () => {
    const doubled = nine(1, { ...priced(0.01), total_tokens: 2000 });
    for (const baseline of [nine(1), nine(1, priced(0.01)).with(0, trialResult('p0', 1)), nine(1, priced(0))]) {
      expect(compare(baseline, doubled)).toMatchObject({
        verdict: 'cost_regression',
        growth_basis: 'tokens',
        cost_delta_pct: null,
      });
    }
  });

  it('takes reported costs as uncached only where no cache was used', () => {
    const runs = [nine(1, priced(0.01, null)), nine(1, priced(0.02, null))] as const;
    expect(compare(...runs, { cache_used: false }).cost_delta_pct).toBe(100);
    expect(compare(...runs, { cache_used: true }).cost_delta_pct).toBeNull();
  });

  it('is unknown, not zero, without usage', () => {
    expect(compare(nine(1), nine(1, tokens(null)))).toMatchObject({
      verdict: 'unchanged',
      token_delta_pct: null,
      growth_pct: null,
    });
  });

  it('is not established by one prompt', () => {
    const candidate = nine(1).with(0, trialResult('p0', 1, tokens(9000)));
    expect(compare(nine(1), candidate)).toMatchObject({ verdict: 'inconclusive', leans_to: 'cost_regression' });
  });

  it('compares runs with different numbers of trials', () => {
    const thrice = [1, 2, 3].flatMap((trial) => nine(1, { trial }));
    expect(compare(nine(1), thrice)).toMatchObject({
      verdict: 'unchanged',
      token_delta_pct: 0,
      totals: { candidate: { tokens: 9000 } },
    });
  });
});

describe('prompts', () => {
  it('leaves out errored trials, and lists the prompts that are not shared', () => {
    const errored = (id) => trialResult(id, 0, { errored: true, total_tokens: 99_000 });
    const result = compare(
      [trialResult('a', 1), trialResult('b', 1), trialResult('old', 1)],
      [trialResult('a', 1), errored('a'), errored('b'), trialResult('new', 0)],
    );
    expect(result).toMatchObject({
      verdict: 'unchanged',
      token_delta_pct: 0,
      prompts: [{ id: 'a', change: 'unchanged' }],
    });
    expect(result.left_out.map(({ id, reason }) => `${id} ${reason}`)).toEqual([
      'b errored',
      'new only_in_candidate',
      'old only_in_baseline',
    ]);
  });

  it('has no figures without a shared prompt', () => {
    expect(compare([trialResult('a', 1)], [])).toMatchObject({
      verdict: 'inconclusive',
      score_delta: null,
      score_interval: null,
      prompts: [],
    });
  });

  it('flips by the majority of trials, and shows a trial of that majority', () => {
    const run = (scores) => scores.map((score, index) => trialResult('a', score, { trial: index + 1 }));
    expect(compare(run([1, 1, 1]), run([0, 1, 1])).prompts[0]?.change).toBe('worse');
    expect(compare(run([0, 1, 1]), run([1, 1, 0, 0])).prompts).toMatchObject([
      { change: 'newly_failing', baseline: { capture_id: 'a/2' }, candidate: { capture_id: 'a/3' } },
    ]);
  });

  it('matches assertions by what they check, not by their place', () => {
    const check = (value, passed, actual?) => ({ type: 'response_contains', value, passed, actual });
    const baseline = trialResult('a', 1, { assertions: [check('x', true), check('y', true), check('old', true)] });
    const candidate = trialResult('a', 0.5, {
      assertions: [check('new', true), check('y', false, 'No idea'), check('x', true)],
    });
    expect(compare([baseline], [candidate]).prompts[0]?.assertions).toMatchObject([
      { label: 'response_contains: new', change: 'added', baseline: null },
      { label: 'response_contains: y', change: 'newly_failing', actual: 'No idea' },
      { label: 'response_contains: x', change: 'unchanged' },
      { label: 'response_contains: old', change: 'removed' },
    ]);
  });
});

it('takes no drop from a reused baseline that fresh trials show to be out of date', () => {
  const replayed = { calls: 1, cost_usd: 0, verdicts: 0, reused: true };
  const compare = (rest: object) => {
    const trials = { baseline: trialResults(Array(8).fill(1), rest), candidate: trialResults(Array(8).fill(0)) };
    const failing = trials.candidate.flatMap((trial) =>
      (['baseline', 'candidate'] as const).map((side) => ({ ...trial, side })),
    );
    return compareTrials(trials, { fresh: [...failing, ...failing] });
  };
  expect(compare({}).verdict).toBe('regressed');
  expect(compare({ replayed })).toMatchObject({ verdict: 'inconclusive', advice: expect.stringContaining('--fresh') });
});
