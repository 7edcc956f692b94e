import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import type { CaptureRecord } from '@/core/records/record';
import { apportion, splitContext } from './split-context';

const split = (request: object, input_tokens: number, rest: CaptureRecord = {}) =>
  splitContext(readCapture({ request, response: {}, usage: { input_tokens, output_tokens: 1 }, ...rest }));
const call = (id: string, name: string) => ({ id, function: { name, arguments: '{"name":"returns"}' } });
const short = { messages: [{ role: 'user', content: 'Say more' }] };

it('names every kind of block, and adds up to the reported total', () => {
  const messages = [
    { role: 'system', content: 'Be brief. <available_skills>- returns: Refunds</available_skills>' },
    { role: 'user', content: 'Refund it' },
    { role: 'assistant', tool_calls: [call('1', 'read_skill'), call('2', 'orders')] },
    { role: 'tool', tool_call_id: '1', content: 'x'.repeat(400) },
    { role: 'tool', tool_call_id: '2', content: 'x'.repeat(4000) },
  ];
  const blocks = split(
    { messages, tools: [{ function: { name: 'orders' } }, { name: 'later', defer_loading: true }] },
    1777,
  );
  expect(blocks.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    expect.stringMatching(/^system Be brief/),
    'skill_listing Skill listing',
    'skill returns',
    'tool_schema orders',
    'history Tool calls',
    'tool_result orders',
    'user Refund it',
  ]);
  expect(blocks.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(1777);
  expect((blocks[5]?.tokens ?? 0) / (blocks[2]?.tokens ?? 0)).toBeCloseTo(10, 0);
});

it('does not blame the user for a prompt that a log left out', () => {
  expect(split(short, 20_000, { origin: 'claude-code' })).toMatchObject([
    { kind: 'user', tokens: 2 },
    { kind: 'unrecorded', tokens: 19_998 },
  ]);
  expect(split(short, 20_000)).toMatchObject([{ kind: 'user', tokens: 20_000 }]);
});

it('does not stretch a long tool result over what the log left out', () => {
  const messages = [{ role: 'tool', tool_call_id: '1', content: 'x'.repeat(40_000) }];
  expect(split({ messages }, 25_000, { origin: 'claude-code' })).toMatchObject([
    { kind: 'tool_result', tokens: 10_000 },
    { kind: 'unrecorded', tokens: 15_000 },
  ]);
});

it('keeps system blocks apart, and finds a listing in the description of the skill tool', () => {
  const system = ['Be brief.', 'House rules'].map((text) => ({ type: 'text', text }));
  const tools = [{ name: 'Skill', description: '<available_skills>- returns: Refunds</available_skills>' }];
  const blocks = split({ system, tools, max_tokens: 9, ...short }, 1000, { dialect: 'anthropic-messages' });
  expect(blocks.map(({ name }) => name).sort()).toEqual([
    'Be brief.',
    'House rules',
    'Say more',
    'Skill',
    'Skill listing',
  ]);
});

it("names each tool's server, however its client writes it", () => {
  const names = ['mcp__my_git__log', 'mcp_notes_read_page', 'files__read', 'read_skill'];
  const nested = { type: 'namespace', name: 'mcp__tracker', tools: [{ type: 'function', name: 'open' }] };
  const blocks = split({ input: 'Hi', tools: [...names.map((name) => ({ type: 'function', name })), nested] }, 1000);
  expect(Object.fromEntries(blocks.map(({ name, server }) => [name, server]))).toEqual({
    mcp__my_git__log: 'my_git',
    mcp_notes_read_page: 'notes',
    files__read: 'files',
    mcp__tracker__open: 'tracker',
  });
});

it('counts what the provider holds as history', () => {
  expect(split({ input: 'Say more', previous_response_id: 'resp_1' }, 500)).toMatchObject([
    { kind: 'history', tokens: 498 },
    { kind: 'user', tokens: 2 },
  ]);
});

it('apportions exactly, each share within a token of its due', () => {
  fc.assert(
    fc.property(fc.nat(2_000_000), fc.array(fc.integer({ min: 1, max: 1e6 }), { minLength: 1 }), (total, weights) => {
      const sum = weights.reduce((a, b) => a + b);
      const shares = apportion(total, weights);
      expect(shares.reduce((a, b) => a + b)).toBe(total);
      expect(
        weights.every((weight, index) => Math.abs((shares[index] ?? -9) - (total * weight) / sum) <= 1.000001),
      ).toBe(true);
    }),
    { seed: 1 },
  );
});
