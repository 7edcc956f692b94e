import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bothSides, SIDES } from '@/core/runs/sides';
import { trialResult, trialResults } from '@/testing/trial-results';
import { compareTrials } from './compare-trials';
import type { FreshTrial } from './comparison';
import { scoreTestOf, shownEfficiency } from './wording';

it('shows efficiency only where tokens grew by 1% or more', () => {
  expect(shownEfficiency({ efficiency: 0.48, token_delta_pct: 14.2 })).toBe('0.48');
  expect(shownEfficiency({ efficiency: -12_895, token_delta_pct: 0.001 })).toBeNull();
});

/** Three rounds of fresh trials, in which only the sides named pass. */
const rounds = (prompt_id: string, passing: string[]): FreshTrial[] =>
  [1, 2, 3].flatMap(() => SIDES.map((side) => ({ side, prompt_id, capture_id: '', passed: passing.includes(side) })));

const side = fc.record({
  untimed: fc.constantFrom(0, 0.5, 1, 1),
  speed: fc.constantFrom(1, 1, 1, 0.6),
  tokens: fc.constantFrom(500, 1000, 1000, 1100, 3000),
});
const prompt = fc.record({ baseline: side, candidate: side, fresh: fc.option(fc.subarray([...SIDES]), { freq: 3 }) });

it("never words a verdict against the comparison's figures", () => {
  const seen = new Set<string>();
  const property = fc.property(fc.array(prompt, { minLength: 1, maxLength: 8 }), fc.boolean(), (prompts, estimated) => {
    const trials = bothSides((name) =>
      prompts.map(({ [name]: { untimed, speed, tokens } }, index) =>
        trialResult(`p${index}`, untimed * speed, {
          untimed_score: untimed,
          passed: untimed === 1,
          total_tokens: tokens,
          usage_estimated: estimated && index === 0,
        }),
      ),
    );
    const fresh = prompts.flatMap((each, index) => (each.fresh ? rounds(`p${index}`, each.fresh) : []));
    const result = compareTrials(trials, { fresh });
    const { verdict, leans_to, headline, evidence } = result;
    const [points, growth] = [result.score_delta ?? 0, result.growth_pct ?? 0];
    const claim = leans_to ?? verdict;
    seen.add(verdict);

    const [, direction, size] = /the score (rose|fell) ([\d.]+) points/.exec(headline) ?? [];
    if (Math.abs(points) < 1) expect(direction).toBeUndefined();
    else expect(Math.abs((direction === 'fell' ? -1 : 1) * Number(size) - points)).toBeLessThan(0.051);
    if (/tokens (rose|fell)/.test(headline)) expect(headline).toContain(growth > 0 ? 'tokens rose' : 'tokens fell');

    // Only a confirmed flip may go against the score, and then the sentence says so.
    const isGain = claim === 'improved' || claim === 'acceptable';
    if ((isGain && points <= -1) || (claim === 'regressed' && points > -1 && leans_to === null))
      expect(headline).toMatch(/confirmed (fixed|broken), although the score/);
    if (leans_to === 'regressed') expect(points).toBeLessThan(1);
    if (claim === 'unchanged' && Math.abs(points) >= 1) expect(headline).toMatch(/points through .* alone/);
    if (claim === 'unchanged' && Math.abs(growth) >= 10) expect(headline).toContain('by estimated usage alone');
    if (claim === 'cost_regression' || claim === 'acceptable') expect(growth).toBeGreaterThan(10);

    // What is said to have decided it is never a test that found nothing.
    expect(evidence === null).toBe(verdict === 'inconclusive' || verdict === 'unchanged');
    for (const [, p] of evidence?.matchAll(/p [=<] (\d\.\d+)/g) ?? []) expect(Number(p)).toBeLessThanOrEqual(0.05);
    const shown = scoreTestOf(result);
    expect(shown?.interval).not.toEqual([-100, 100]);
    if (shown && verdict === 'regressed') expect(shown.p).toBeLessThan(0.05);
  });
  fc.assert(property, { seed: 15, numRuns: 2500 });
  expect(seen.size).toBe(6);
});

it('leads with the fresh trials that decided a small suite', () => {
  const trials = { baseline: trialResults([1, 1]), candidate: trialResults([1, 0]) };
  const result = compareTrials(trials, { fresh: rounds('p1', ['baseline']) });
  expect(result.evidence).toBe(
    'Decided by fresh trials: the broken prompt passed 3 of 3 on the baseline and 0 of 3 on the candidate.',
  );
  expect(scoreTestOf(result)).toBeNull();
});

it('offers for a single flip only what can settle it', () => {
  const trials = { baseline: trialResults(Array(9).fill(1)), candidate: trialResults([0, ...Array(8).fill(1)]) };
  expect(compareTrials(trials)).toMatchObject({
    suggested_trials: null,
    advice: 'This could be chance. Confirm 1 changed prompt with fresh trials.',
  });
  expect(compareTrials(trials, { repeatable: false }).advice).toContain('too few for the test');
  expect(compareTrials(trials, { fresh: rounds('p0', [...SIDES]) }).suggested_trials).toBe(4);
});
