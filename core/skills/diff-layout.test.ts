import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairLines, stretchesOf } from './diff-layout';
import { diffSkills } from './diff-skills';
import type { DiffLine, FileDiff } from './skill-diff';
import { snapshotOf } from './snapshot';

const textOf = (lines: string[]) => `${lines.join('\n')}\n`;
const skillOf = (lines: string[]) => snapshotOf([{ path: 'SKILL.md', content: Buffer.from(textOf(lines)) }], 'guide');
const fileOf = (old: string[], next: string[]) => diffSkills(skillOf(old), skillOf(next)).files[0];
const read = (line: DiffLine | null) => line?.segments.map(({ text }) => text).join('');
const numbered = Array.from({ length: 30 }, (_, index) => `line ${index + 1}`);

test('counts the folded lines even without the text', () => {
  const file = fileOf(numbered, numbered.with(14, 'changed')) as FileDiff;
  const counts = (text?: string) => stretchesOf(file, text).flatMap(({ folded, count }) => (folded ? count : []));
  expect(counts()).toEqual([11]);
  expect(counts(textOf(numbered.with(14, 'changed')))).toEqual([11, 12]);
});

test('puts a changed line beside the one that it replaces', () => {
  const lines = fileOf(['a', 'b', 'c', 'd'], ['a', 'B', 'd', 'e'])?.hunks[0]?.lines ?? [];
  expect(pairLines(lines).map((pair) => pair.map(read))).toEqual([
    ['a', 'a'],
    ['b', 'B'],
    ['c', undefined],
    ['d', 'd'],
    [undefined, 'e'],
  ]);
});

test('unfolded, the two sides are the two files, line for line', () => {
  const edits = fc.array(fc.tuple(fc.nat(25), fc.nat(2), fc.array(fc.constantFrom('x', 'y'), { maxLength: 3 })), {
    maxLength: 4,
  });
  fc.assert(
    fc.property(edits, (changes) => {
      const next = changes.reduce((lines, [at, cut, put]) => lines.toSpliced(at, cut, ...put), numbered);
      const file = fileOf(numbered, next);
      fc.pre(file !== undefined);
      const pairs = stretchesOf(file, textOf(next)).flatMap(({ lines }) => pairLines(lines));
      expect(pairs.flatMap(([line]) => (line ? [[line.old_line, read(line)]] : []))).toEqual(
        numbered.map((text, index) => [index + 1, text]),
      );
      expect(pairs.flatMap(([, line]) => (line ? [[line.new_line, read(line)]] : []))).toEqual(
        next.map((text, index) => [index + 1, text]),
      );
    }),
    { seed: 1, numRuns: 100 },
  );
});
