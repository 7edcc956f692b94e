import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '@/core/limits';
import { chooseSplitter, HEAD_BYTES } from './choose-splitter';
import { LineSplitter } from './line-splitter';

function split(input, cuts = []) {
  const bytes = Buffer.from(input);
  const splitter = chooseSplitter(bytes.subarray(0, HEAD_BYTES));
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return [...ends.flatMap((end, i) => splitter.push(bytes.subarray(ends[i - 1] ?? 0, end))), ...splitter.end()];
}

const outline = (input) => split(input).map((entry) => [entry.line, entry.value ?? entry.reason]);
const objects = fc.array(fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue({ stringUnit: 'binary' })), {
  maxLength: 5,
});
const cuts = fc.array(fc.nat(), { maxLength: 30 });
const LAYOUTS = {
  lines: (values) => values.map((value) => JSON.stringify(value)).join('\n'),
  'lines from Windows': (values) => `\uFEFF${values.map((value) => `${JSON.stringify(value)}\r\n\r\n`).join('')}`,
  'objects joined on one line': (values) => values.map((value) => JSON.stringify(value)).join(''),
  'a list on one line': (values) => JSON.stringify(values),
  'an indented list': (values) => `\uFEFF${JSON.stringify(values, null, 2)}`,
  'a list over lines without indentation': (values) => JSON.stringify(values, null, 1).replace(/^ +/gm, ''),
  'indented objects': (values) =>
    [{ first: 1 }, ...values].map((value) => JSON.stringify(value, null, '\t')).join('\n'),
};

describe('splitting', () => {
  it.each(Object.keys(LAYOUTS))('finds the same values in %s, however the bytes are chunked', (layout) => {
    const property = fc.property(objects, cuts, (values, at) => {
      const found = split(LAYOUTS[layout](values), at).map((entry) => entry.value);
      const expected = layout === 'indented objects' ? [{ first: 1 }, ...values] : values;
      expect(JSON.stringify(found)).toBe(JSON.stringify(expected));
    });
    fc.assert(property, { seed: 1 });
  });

  it('reports the same faults in broken input, however it is chunked', () => {
    const piece = fc.constantFrom('{', '}', '[', ']', '"', '\\', ',', ':', '\n', ' ', 'é', '{"a":1}', '\0');
    const text = fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));
    const property = fc.property(fc.constantFrom('', '[{', '{\n '), text, cuts, (start, rest, at) => {
      expect(split(start + rest, at)).toEqual(split(start + rest));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it.each(['{"a":"cut', '{', '{"a":', '[1,', '[{"a":"cut', '[', 'Exported captures', '\0\0\0'])(
    'keeps the lines after a first line of %j',
    (first) => {
      const entries = split(`${first}\n{"b":1}\n{"b":2}\n`);
      expect(entries.filter((entry) => entry.value)).toEqual([
        { line: 2, value: { b: 1 } },
        { line: 3, value: { b: 2 } },
      ]);
      expect(entries.some((entry) => entry.reason)).toBe(true);
    },
  );

  it('names the line and column of a fault inside a document', () => {
    expect(outline('{\n  "a": 1\n  "b": 2\n}')).toEqual([[3, expect.stringMatching(/Expected ',' .* column 3\./)]]);
    expect(outline('{\n  "first": 1,\n  "cost": NaN\n}')).toEqual([[3, expect.stringContaining("'N' at column 11.")]]);
  });

  it('keeps the items around a broken one in a list', () => {
    expect(outline('[\n {"a":1},\n {"a":"cut\n {"a":2},\n 7,\n {"a":3}\n]')).toEqual([
      [2, { a: 1 }],
      [3, expect.stringContaining('breaks off')],
      [4, { a: 2 }],
      [5, 'Not a JSON object.'],
      [6, { a: 3 }],
    ]);
  });

  it('reports a list or a last line that is cut', () => {
    expect(outline('[{"a":1},\n')[1]).toEqual([2, expect.stringContaining('closing "]"')]);
    expect(outline('{"a":1}\n{"a":')[1]).toEqual([2, expect.stringContaining('breaks off')]);
  });

  it('does not quote a bad line, which may hold a key', () => {
    expect(outline('{"key": sk-secret}')).toEqual([[1, "Not valid JSON: Unexpected token 's'."]]);
  });

  it('refuses text that is not UTF-8 rather than garble it', () => {
    expect(outline(Buffer.from('{"a":"é"}\n', 'latin1'))).toEqual([[1, expect.stringContaining('UTF-8')]]);
  });

  it('reads nesting of 200 and refuses 201, not counting brackets in strings', () => {
    const nested = (depth) => `{"s":"[[\\"[[","a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}\n`;
    const [fits, tooDeep] = split(nested(200) + nested(201));
    expect(fits).toHaveProperty('value');
    expect(tooDeep.reason).toContain('limit of 200');
  });

  it.each([
    ['line', '', '\n', ''],
    ['list item', '[', ',\n', ']'],
  ])('refuses a %s over 64 MB and reads on', (_, open, separator, close) => {
    const text = `${open}{"a":"${'x'.repeat(LIMITS.documentBytes)}"}${separator}{"a":1}${close}`;
    expect(outline(text)).toEqual([
      [1, expect.stringContaining('64 MB')],
      [2, { a: 1 }],
    ]);
  });

  it('lets a half-written line wait, and gives a whole one once', () => {
    const splitter = new LineSplitter();
    const write = (text) => [...splitter.push(Buffer.from(text)), ...splitter.pause()];
    expect(write('{"a":')).toEqual([]);
    expect(write('1}')).toEqual([{ line: 1, value: { a: 1 } }]);
    expect(write('\n{"a":2}\n')).toEqual([{ line: 2, value: { a: 2 } }]);
  });
});
