import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { idsOf, splitPrompts } from './splits';

const prompt = (text: string, split?: BenchmarkPrompt['split']): BenchmarkPrompt => ({
  id: text,
  text,
  turns: [text],
  asserts: [],
  mocks: [],
  split,
});
const numbered = (count: number) => Array.from({ length: count }, (_, index) => prompt(`Question ${index}`));

test('a prompt that is held out stays so as the file grows or is reordered', () => {
  fc.assert(
    fc.property(fc.integer({ min: 12, max: 60 }), fc.nat(40), (count, added) => {
      const before = splitPrompts(numbered(count));
      const after = splitPrompts(numbered(count + added).reverse());
      const known = idsOf(numbered(count));
      expect(Object.values(before).flat()).toHaveLength(count);
      expect(idsOf(after.train.filter(({ id }) => known.has(id)))).toEqual(idsOf(before.train));
    }),
    { seed: 1 },
  );
});

test('about half is for training', () => {
  const { train, validation, test } = splitPrompts(numbered(2000));
  expect([train, validation, test].map(({ length }) => Math.round(length / 250))).toEqual([4, 2, 2]);
});

test('a small benchmark holds out only what is marked, as its test split', () => {
  expect(splitPrompts(numbered(11))).toMatchObject({ validation: [], test: [] });
  expect(splitPrompts([...numbered(3), prompt('Kept', 'validation')])).toMatchObject({
    validation: [],
    test: [{ id: 'Kept' }],
  });
});

test('the same question twice is on one side', () => {
  expect(splitPrompts([prompt('Other'), prompt('How many?', 'test'), prompt('how  many')]).test).toHaveLength(2);
});

test('it needs something to learn from', () => {
  expect(() => splitPrompts([prompt('Only', 'test')])).toThrow(/split: train/);
});
