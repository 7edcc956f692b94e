import { expect, it } from 'vitest';
import { resultText } from './result-text';

const texts = (...all) => all.map((text) => ({ type: 'text', text }));
const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' };

it.each([
  ['beside a summary', texts('Found 2.'), { items: ['rye'] }, 'Found 2.\n{"items":["rye"]}'],
  ['beside a bare figure', texts('2'), { count: 2 }, '2\n{"count":2}'],
  ['beside an empty text', texts(''), { a: 1 }, '{"a":1}'],
  ['that is a bare value', texts('Counted.'), 0, 'Counted.\n0'],
  ['that is one letter, once', texts('a'), 'a', 'a'],
  ['alone', [], { a: 1 }, '{"a":1}'],
  ['once if the text is the same JSON', texts('{ "b": 2, "a": 1 }'), { a: 1, b: 2 }, '{ "b": 2, "a": 1 }'],
  ['once if it wraps the text', texts('Hi'), { result: 'Hi' }, 'Hi'],
  ['once if it wraps the blocks', texts('{"a":1}', '{"a":2}'), { result: [{ a: 1 }, { a: 2 }] }, '{"a":1}\n{"a":2}'],
  ['without media that it repeats', [image], { content: [image] }, '[image: image/png]'],
])('gives structured content %s', (_, content, structuredContent, text) => {
  expect(resultText({ content, structuredContent })).toBe(text);
});
