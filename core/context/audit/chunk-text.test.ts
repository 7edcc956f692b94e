import fc from 'fast-check';
import { expect, it } from 'vitest';
import { tokensOf } from '@/core/context/kinds';
import { prose } from '@/testing/agent-traffic';
import { chunkText } from './chunk-text';

it('cuts nearly all of a text the same way, whatever surrounds it', () => {
  fc.assert(
    fc.property(
      fc.nat(1000),
      fc.constantFrom(' ', '\n', '\r\n'),
      fc.string({ maxLength: 900, size: 'max' }),
      (seed, gap, around) => {
        const text = prose(seed, 40_000, gap);
        const pasted = new Set(chunkText(around + text + around).map(({ key }) => key));
        const own = chunkText(text);
        expect(tokensOf(own.filter(({ key }) => pasted.has(key))) / tokensOf(own)).toBeGreaterThan(0.9);
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});
