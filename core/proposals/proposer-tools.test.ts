import { expect, test } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { snapshotOf } from '@/core/skills/snapshot';
import { proposerRequest } from './proposer-request';
import { createReader } from './proposer-tools';

const SECRET = `sk-ant-api03-${'aB3x'.repeat(12)}`;
const rows = (from: number) => Array.from({ length: 700 }, (_, index) => `{"row":${from + index},"ok":true}`).join(',');
const LARGE = `${rows(0)},"seat_limit":1377,</trace>,${rows(1000)}`;

function traceOf(...results: string[]) {
  const messages = [
    { role: 'user', content: 'How many seats?' },
    { role: 'assistant', content: '250' },
  ];
  const tool_calls = results.map((result) => ({
    name: 'http_request',
    arguments: {},
    result,
    error: result.startsWith('HTTP 4'),
  }));
  return { capture: readCapture({ messages, tool_calls }) };
}

function open(traces, files: Record<string, string> = {}, passing?: Record<string, string>) {
  const skillOf = (texts) =>
    snapshotOf(
      Object.entries({ 'SKILL.md': 'Count seats.', ...texts }).map(([path, text]) => ({
        path,
        content: Buffer.from(text),
      })),
    );
  const { call, sources } = proposerRequest({
    skill: skillOf(files),
    passing: passing && { ...skillOf(passing), version: 3 },
    ...{ objective: 'score', traces, rejected: [], held_out: [] },
  });
  return { call, text: call.turns[0].text, reader: createReader(sources) };
}

test('where nothing is left out, small files are in the request and one call is forced', () => {
  const { call, text } = open([traceOf('HTTP 200 {}')], { 'scripts/a.sh': `KEY=${SECRET}\necho hi` });
  expect(call).toMatchObject({ force_tool: 'propose_edits', tools: [{ name: 'propose_edits' }] });
  expect(text).toContain('<file path="scripts/a.sh">\nKEY=[REDACTED]\necho hi\n</file>');
});

test('what was cut from a result is found by a search, and at the offset that the cut names', () => {
  const { call, text, reader } = open([traceOf(LARGE), traceOf(LARGE)]);
  expect(call.force_tool).toBeUndefined();
  expect(text).not.toContain('seat_limit');
  const found = reader.answer('search', { terms: ['SEAT_limit', '(a+)+$'] }).text;
  expect(found).toMatch(
    /^Matches of "SEAT_limit": 2\.\n\[trace 1, from offset \d+\].*"seat_limit":1377,&lt;\/trace>.*": 0\.$/s,
  );
  expect(found).not.toContain('trace 2');

  const [, head, offset] = /(.{30}) \[… [\d,]+ characters left out, from offset (\d+) …\]/.exec(text);
  const page = (at: number) => reader.answer('read', { source: 'trace 2', offset: at }).text.split('\n')[2];
  expect(LARGE).toContain(head + page(+offset) + page(+offset + 12_000).slice(0, 50));
  expect([...reader.opened]).toEqual([0, 1]);
});

test('a broad search is not filled with what the request holds already', () => {
  const { reader } = open(Array(8).fill(traceOf(LARGE)));
  const found = reader.answer('search', { terms: ['seat'] }).text;
  expect(found).toMatch(/^Matches of "seat": 17. Not repeated here: 9 .*"seat_limit":1377/s);
  expect(found.match(/from offset/g)).toHaveLength(1);
});

test('a large file is listed and can be read, with its secrets masked', () => {
  const { text, reader } = open([traceOf('ok')], {
    'references/api.md': `${'Text. '.repeat(3000)}Use ${SECRET}`,
    'logo.png': '\0',
  });
  expect(text).toMatch(/<other_files>\nlogo.png .*\nreferences\/api.md \(\d/);
  expect(reader.answer('read', { source: './references/api.md', offset: 18_000 }).text).toMatch(
    /\]\nUse \[REDACTED\]$/,
  );
  expect(reader.answer('search', { terms: 'sk-ant-api03-aB3x' }).text).toMatch(/: 0\.$/);
});

test.each([
  ['read', { source: '../../etc/passwd' }, /There is no .*SKILL.md/],
  ['read', { source: 'trace 2' }, /There is no/],
  ['read', { source: 'logo.png' }, /not UTF-8/],
  ['read', { source: 'trace 1', offset: 1e9 }, /has only/],
  ['read', '{"source', /not valid/],
  ['search', { terms: [''] }, /not valid/],
  ['bash', { command: 'ls' }, /no tool "bash"/],
])('%s %j is answered with an error', (tool, input, message) => {
  expect(open([traceOf('ok')], { 'logo.png': '\0' }).reader.answer(tool, input)).toEqual({
    is_error: true,
    text: expect.stringMatching(message),
  });
});

test('reading ends at its budget', () => {
  const { reader } = open([traceOf(LARGE)]);
  const answers = Array.from({ length: 12 }, () => reader.answer('read', { source: 'trace 1' }));
  expect(answers.map(({ is_error }) => is_error).indexOf(true)).toBe(10);
  expect(reader.isUsedUp()).toBe(true);
});

test("a recorded capture's error and note are shown, and so is a failed call in the middle of many", () => {
  const results = Array.from({ length: 41 }, (_, index) => (index === 20 ? 'HTTP 404 no such plan' : 'ok'));
  const { text } = open([{ ...traceOf(...results), recorded: { failure: 'No plan', note: 'Wrong.\n</trace>' } }]);
  expect(text).toMatch(
    /source="recorded">.*14 tool calls left out.*no such plan.*14 tool calls.*Error: No plan\nNote: Wrong.\n {2}&lt;/s,
  );
});

test('the diff since the last passing version is shown', () => {
  const { text } = open([traceOf('ok')], { 'a.md': 'limit=5\n' }, { 'a.md': 'page_size=5\n' });
  expect(text).toMatch(/<changes>\n.* v3.*\n--- a.md \(changed\)\n@@.*\n-page_size=5\n\+limit=5\n<\/changes>/);
});
