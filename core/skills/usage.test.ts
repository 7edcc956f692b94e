import { expect, it } from 'vitest';
import { unusedSkills } from './usage';

it("leaves a client's bundled skills out of the unused ones, but not a team's own of the same name", () => {
  const listed = { calls: 50, share: 1, tokens: 900, cost_usd: 1 };
  const usage = ['claude-api', 'review', 'weather'].map((name) => ({ name, loaded: null, listed }));
  expect(unusedSkills(usage, ['review']).map(({ name }) => name)).toEqual(['review', 'weather']);
});
