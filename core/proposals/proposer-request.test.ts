import { expect, test } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { snapshotOf } from '@/core/skills/snapshot';
import { proposerRequest, REQUEST_TOKENS } from './proposer-request';

const result = `HTTP 500 ${'界'.repeat(50_000)} next_cursor`;
const capture = readCapture({
  messages: [
    { role: 'user', content: 'Count them' },
    { role: 'assistant', content: 'I could not' },
  ],
  tool_calls: Array.from({ length: 100 }, () => ({
    name: 'http_request',
    arguments: { body: result },
    result,
    error: true,
  })),
});
const input = { objective: 'score' as const, traces: Array(8).fill({ capture }), rejected: [], held_out: [] };
const skillOf = (text: string) => snapshotOf([{ path: 'SKILL.md', content: Buffer.from(text) }], 'shop');

test('huge traces are condensed to the budget, with both ends of each result', () => {
  const { call, shown } = proposerRequest({ ...input, skill: skillOf('word '.repeat(15_000)) });
  const [turn] = call.turns;
  const text = turn?.role === 'user' ? turn.text : '';
  expect(textTokens(call.system + text)).toBeLessThan(REQUEST_TOKENS);
  expect(text.match(/<\/trace>/g)).toHaveLength(shown);
  expect(text).toMatch(/Tool result: HTTP 500 .* next_cursor\n/);
});

test('a skill that leaves no room is refused', () => {
  expect(() => proposerRequest({ ...input, skill: skillOf('word '.repeat(20_000)) })).toThrow(/20,000 tokens/);
});
