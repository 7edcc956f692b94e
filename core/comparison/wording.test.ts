import { expect, it } from 'vitest';
import { shownEfficiency } from './wording';

it('shows efficiency only where tokens grew by 1% or more', () => {
  expect(shownEfficiency({ efficiency: 0.48, token_delta_pct: 14.2 })).toBe('0.48');
  expect(shownEfficiency({ efficiency: -12_895, token_delta_pct: 0.001 })).toBeNull();
});
