import { expect, it } from 'vitest';
import { describeTokenChange } from './skill-tokens';

it('gives only the change where a version was seen in traffic', () => {
  const sides = { from: { listing: 22, body: 67 }, to: { listing: 22, body: 90 } };
  expect(describeTokenChange(sides)).toBe('Tokens: listing 22 (unchanged), body 67 → 90 (+23).');
  expect(describeTokenChange({ ...sides, seen: true })).toBe('Tokens: listing unchanged, body +23.');
});
