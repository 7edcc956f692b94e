import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseExactJson, tryParseExactJson } from './json-text';

it('keeps every digit of an integer of any size', () => {
  fc.assert(
    fc.property(fc.bigInt(), (integer) => {
      const [first, { id }] = parseExactJson(`[${integer},{"id": ${integer}}]`) as [unknown, { id: unknown }];
      expect([String(first), String(id)]).toEqual([`${integer}`, `${integer}`]);
    }),
    { seed: 1 },
  );
});

it('leaves fractions, exponents, strings and integers that survive as they are', () => {
  const json = String.raw`[0.12345678901234567891, 12345678901234567891.5, 12345678901234567891e2, 1e-12345678901234567891,
    9007199254740992, 100000000000000000000, "a \" 12345678901234567891 \\", {"n": 12345678901234567891}]`;
  expect(parseExactJson(json)).toEqual([...JSON.parse(json).slice(0, -1), { n: '12345678901234567891' }]);
});

it('makes nothing valid that was not', () => {
  expect(tryParseExactJson('{ 12345678901234567891: 1}')).toBeUndefined();
});
