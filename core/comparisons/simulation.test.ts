import { describe, expect, it } from 'vitest';
import { simulate } from '@/testing/verdict-simulation';

const SEED = 7301;

describe.each([
  { prompts: 9, flaky: 0, pass_rate: 1 },
  { prompts: 9, flaky: 2, pass_rate: 0.8 },
  { prompts: 9, flaky: 4, pass_rate: 0.2 },
  { prompts: 9, flaky: 4, pass_rate: 0.5 },
  { prompts: 9, flaky: 4, pass_rate: 'mixed' as const, partial: true },
  { prompts: 50, flaky: 0, pass_rate: 1 },
  { prompts: 50, flaky: 12, pass_rate: 0.8 },
  { prompts: 50, flaky: 25, pass_rate: 0.5 },
  { prompts: 50, flaky: 25, pass_rate: 'mixed' as const, partial: true },
])('$prompts prompts, $flaky of them passing at a rate of $pass_rate', (scenario) => {
  const comparisons = scenario.prompts === 9 ? 600 : 250;

  it('calls identical versions regressed in at most 5% of comparisons', async () => {
    const { regressed, calls } = await simulate({ ...scenario, last_prompt: 1 }, comparisons, SEED);
    expect(regressed).toBeLessThanOrEqual(0.05);
    expect(calls).toBeLessThan(0.5);
  });

  it('catches one broken prompt in at least 95%, with under half the calls of five trials of everything', async () => {
    const figures = await simulate({ ...scenario, last_prompt: 0 }, comparisons / 2, SEED + 1);
    expect(figures.last_prompt_broken).toBeGreaterThanOrEqual(0.95);
    expect(figures.regressed).toBeGreaterThanOrEqual(0.95);
    expect(figures.calls).toBeLessThan(0.5);
    expect(figures.calls_with_stored_baseline).toBeLessThan(0.5);
  });
});

describe.each([
  { prompts: 4, flaky: 3, pass_rate: 0.5, reached: 0.8, partial: true },
  { prompts: 9, flaky: 4, pass_rate: 0.5, reached: 0.2 },
  { prompts: 50, flaky: 25, pass_rate: 0.5, reached: 0.2 },
  { prompts: 50, flaky: 25, pass_rate: 'mixed' as const, reached: 0.6, partial: true },
])('with replay, $prompts prompts, $flaky of them flaky, and $reached of trials reached', (scenario) => {
  it('keeps false alarms under 5%, catches a broken prompt in 95%, and pays for fewer trials', async () => {
    const same = await simulate({ ...scenario, last_prompt: 1 }, 300, SEED + 2);
    const broken = await simulate({ ...scenario, last_prompt: 0 }, 100, SEED + 3);
    const live = await simulate({ ...scenario, reached: undefined, last_prompt: 1 }, 20, SEED + 2);
    expect(same.regressed).toBeLessThan(0.05);
    expect(broken.last_prompt_broken).toBeGreaterThanOrEqual(0.95);
    expect(same.calls).toBeLessThan(live.calls);
  });
});
