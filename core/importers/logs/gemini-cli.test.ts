import { describe, expect, it } from 'vitest';
import { jsonLines, readText } from '@/core/importers/fixtures/read-text';
import { captureLine, gemini } from '@/core/importers/fixtures/samples';

const tool = (name, args, status, response) => ({
  id: name,
  name,
  args,
  status,
  result: [{ functionResponse: { id: name, name, response } }],
});
const toolCalls = [
  tool('activate_skill', { name: 'stock' }, 'success', { output: 'Activated' }),
  tool('mcp_shop_count', {}, 'error', { error: 'No such product' }),
];
const MESSAGES = [
  gemini.user('u1', 'Check the stock.'),
  gemini.reply('g1', { toolCalls, thoughts: [{ subject: 'Plan', description: 'Count it.' }] }),
  { id: 'i1', type: 'info', content: 'Switched model.' },
  gemini.reply('g2', { model: 'gemini-2.5-pro' }),
];
const fromDocument = readText(JSON.stringify({ ...gemini.header, messages: MESSAGES }, null, 2));

describe('Gemini CLI logs', () => {
  it('count thoughts as output and tool prompts as input, under the model of each call', () => {
    expect(fromDocument.problems).toEqual([]);
    expect(fromDocument.records).toMatchObject([
      {
        id: 'g1',
        session: 'gemini-1',
        usage: { input_tokens: 520, cache_read_tokens: 100, output_tokens: 37, reasoning_tokens: 7 },
        skills: [{ name: 'stock' }],
        tool_calls: [
          { result: 'Activated', error: false },
          { result: 'No such product', error: true },
        ],
      },
      { model: 'gemini-2.5-pro', request: { contents: [{ parts: toolCalls.flatMap((call) => call.result) }] } },
    ]);
  });

  it('give the same records as JSONL, where messages are written again and rewound calls were still paid for', () => {
    const [user, first, ...rest] = MESSAGES;
    const lines = [gemini.header, user, gemini.reply('g1', { tokens: null }), { $set: { messages: [user] } }, first];
    expect(readText(jsonLines([...lines, ...rest, { $rewindTo: 'u1' }]))).toEqual(fromDocument);
  });

  it('are not mistaken for a capture that has some of their keys', () => {
    const line = captureLine(1, { type: 'gemini', ...gemini.header });
    expect(readText(jsonLines([line])).records).toEqual([line]);
  });

  it('keep the tool calls of a message without tokens, on the call that it continues', () => {
    const [user] = MESSAGES;
    const rest = gemini.reply('g2', { content: '', tokens: undefined, toolCalls });
    const { records } = readText(jsonLines([gemini.header, user, gemini.reply('g1'), rest, rest]));
    expect(records).toMatchObject([{ id: 'g1', tool_calls: [{ name: 'activate_skill' }, { name: 'mcp_shop_count' }] }]);
  });
});
