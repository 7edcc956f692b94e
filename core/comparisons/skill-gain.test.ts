import { expect, it } from 'vitest';
import type { TrialResult } from '@/core/runs/trial-result';
import { skillGain } from './skill-gain';

const trials = (...figures: [score: number, tokens: number | null][]) =>
  figures.map(
    ([score, total_tokens], index) => ({ prompt_id: `p${index}`, trial: 1, score, total_tokens }) as TrialResult,
  );

it('gives the mean gain over shared prompts, with t intervals where they are few', () => {
  const gain = skillGain({
    baseline: trials([0, 100], [0.5, 100], [0.25, 100]),
    candidate: trials([0.5, 200], [0.9, 300], [0.85, 400], [1, 9000]),
  });
  // The differences have a deviation of 10 points and of 100 tokens, and t is 4.303 for two degrees of freedom.
  const near = (value: number) => expect.closeTo(value, 0);
  expect(gain).toMatchObject({
    prompts: 3,
    points: { baseline: 25, delta: near(50), interval: [near(25.2), near(74.8)] },
    tokens: { candidate: 300, delta: 200, interval: [near(-48.4), near(448.4)] },
  });
});

it('claims no interval from one prompt, no tokens that were not reported, and nothing without a shared prompt', () => {
  expect(skillGain({ baseline: trials([0, null]), candidate: trials([1, 5]) })).toMatchObject({
    points: { delta: 100, interval: null },
    tokens: null,
  });
  expect(skillGain({ baseline: [], candidate: trials([1, 5]) })).toBeNull();
});
