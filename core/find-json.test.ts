import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findJson } from './find-json';

const valuesIn = (text) => findJson(text).map(({ value }) => value);
const documents = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 });
const prose = fc
  .array(fc.constantFrom('Here ', '{name} ', '} ', '{ ', '"{" ', '"[" ', '5" ', '```json\n', '[see] ', "it's ", '\n'))
  .map((words) => words.join(''));

it('finds an object whatever surrounds it or lies in it', () => {
  const property = fc.property(prose, documents, prose, fc.constantFrom(0, 2), (before, value, after, indent) => {
    const json = JSON.stringify(value, null, indent);
    expect(valuesIn(`${before}so ${json}${after}`)).toContainEqual(JSON.parse(json));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('finds no part of an object that breaks off', () => {
  const property = fc.property(documents, fc.nat(), (value, at) => {
    const json = JSON.stringify({ data: value });
    expect(valuesIn(`Here: ${json.slice(0, at % json.length)}`)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it.each([
  ['{{"a": 1}} and [2, 3]', [{ a: 1 }, [2, 3]]],
  ['{"a": oops, "b": {"c": 1}} {"d": 1}', [{ d: 1 }]],
  ['I began {"a": but no.\n```json\n{"b": 1}\n``` }', [{ b: 1 }]],
  [`${'['.repeat(300)}${']'.repeat(300)}`, []],
])('reads %#', (text, values) => {
  expect(valuesIn(text)).toEqual(values);
});
