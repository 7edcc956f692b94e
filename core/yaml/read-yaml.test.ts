import fc from 'fast-check';
import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { isSkillgaugeError } from '@/core/errors';
import { readYaml } from './read-yaml';

const check = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('contains'), value: z.string(), case_sensitive: z.boolean().optional() }),
  z.strictObject({ type: z.literal('tool_called'), times: z.int().min(0) }),
]);
const schema = z.strictObject({
  model: z.string(),
  env: z.union([z.array(z.string()), z.record(z.string(), z.string())]).optional(),
  checks: z.array(check).default([]),
});
const read = (text: string) => readYaml(text, 'b.yaml', schema);

test.each([
  ['a misspelt key, once', '# note\nmodle: a', /^b.yaml:2: modle: unknown key. Did you mean "model"\?$/],
  ['a missing key', 'model: a\nchecks:\n  - type: contains', 'b.yaml:3: checks[0].value: is missing'],
  ['a misspelt type', 'model: a\nchecks:\n  - times: 1\n    type: tool_caled', /:4: .*Did you mean "tool_called"/],
  ['a number out of range', 'model: a\nchecks:\n  - { type: tool_called, times: -1 }', /:3: .*at least 0/],
  ['a tab', 'model: a\nchecks:\n\t- type: contains', /:3: .*Indent with spaces/],
  ['an unquoted colon', '\nmodel: note: this', /:2: .*Put the value in quotes/],
  ['a pasted space', 'model: a\nenv:\u00a0x\nchecks: []', 'Line 2 has a non-breaking space'],
  ['a Markdown fence', '```yaml\nmodel: a\n```', 'Remove the ```'],
  ['a repeated key', 'model: a\nmodel: b', /:2: duplicated/],
  ['a backslash', 'model: "\\d+"', /:1: .*single quotes/],
  ['two documents', 'model: a\n---\nmodel: b', 'several YAML documents'],
  ['an empty file', '', 'b.yaml:1: model: is missing'],
  ['the line after a BOM and CRLF', '\uFEFFmodel: a\r\n\r\nchekcs: []\r\n', 'b.yaml:3: chekcs'],
  ['UTF-16', Buffer.from('\uFEFFmodel: a', 'utf16le').toString(), 'Save the file as UTF-8'],
])('names %s', (_, text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('takes scalars as the schema means them', () => {
  const text = `\uFEFFmodel: 1.10\r\nenv: { PORT: 8080 }\r\nchecks:
  - &first { type: contains, value: 007, case_sensitive: yes }
  - { <<: *first, case_sensitive: no }
  - { type: tool_called, times: "2" }\n---\n`;
  expect(read(text)).toEqual({
    model: '1.10',
    env: { PORT: '8080' },
    checks: [
      { type: 'contains', value: '007', case_sensitive: true },
      { type: 'contains', value: '007', case_sensitive: false },
      { type: 'tool_called', times: 2 },
    ],
  });
});

test('refuses alias bombs, cycles and deep nesting by the name of the limit', () => {
  const levels = Array.from({ length: 30 }, (_, i) => `l${i + 1}: &l${i + 1} [${Array(9).fill(`*l${i}`)}]`);
  expect(() => read(['l0: &l0 x', ...levels].join('\n'))).toThrow('limit of 64 MB');
  expect(() => read('a: &a [*a]')).toThrow('limit of 200');
  expect(() => read('['.repeat(100_000))).toThrow('limit of 200');
  expect(readYaml(`${'['.repeat(200)}1${']'.repeat(200)}`, 'b.yaml', z.unknown())).toHaveLength(1);
});

test('reads back whatever was written, and fails only with its own errors', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (model) => read(dump({ model })).model === model),
    { seed: 1 },
  );
  const piece = fc.constantFrom(
    'model',
    'checks',
    ': ',
    '\n',
    '  ',
    '- ',
    '[',
    ']',
    '{',
    '}',
    '&a ',
    '*a',
    '<<',
    '1',
    '"',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      try {
        return typeof read(pieces.join('')).model === 'string';
      } catch (error) {
        return isSkillgaugeError(error) && error.message.startsWith('b.yaml');
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
