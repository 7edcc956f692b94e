import { describe, expect, it } from 'vitest';
import { jsonLines, readText } from '@/core/importers/fixtures/read-text';
import { at, claude } from '@/core/importers/fixtures/samples';

const read = (lines) => readText(jsonLines(lines));
const LOG = [
  { type: 'summary', summary: 'Stock' },
  claude.user('Check the stock.'),
  claude.reply('msg_1', claude.text('Looking.'), 1),
  claude.reply('msg_1', claude.toolUse('t1', 'Skill', { skill: 'shop:stock' }), 1),
  claude.result('t1', 'Launching skill'),
  claude.reply('msg_1', claude.toolUse('t2', 'mcp__shop__count'), 90),
  claude.result('t2', 'No such product', true),
  { type: 'a-later-kind' },
  claude.reply('msg_2', claude.text('It is unknown.'), 5),
];

describe('Claude Code logs', () => {
  it('give one record a message id, with its final usage and both kinds of cache write', () => {
    const { records, problems } = read(LOG);
    expect(problems).toEqual([]);
    expect(records.map((record) => record.id)).toEqual(['msg_1', 'msg_2']);
    expect(records[0]).toMatchObject({
      origin: 'claude-code',
      response_id: 'msg_1',
      session: 'claude-1',
      project: 'shop',
      timestamp: at(1),
      skills: [{ name: 'shop:stock' }],
      usage: { input_tokens: 1210, cache_write_tokens: 200, cache_write_1h_tokens: 150, output_tokens: 90 },
      tool_calls: [
        { name: 'Skill', result: 'Launching skill', error: false, duration_ms: 2000, duration_estimated: true },
        { name: 'mcp__shop__count', result: 'No such product', error: true },
      ],
    });
  });

  it('put only what is new into each request', () => {
    const [first, second] = read(LOG).records;
    expect(first.request.messages).toEqual([{ role: 'user', content: 'Check the stock.' }]);
    expect(second.request.messages.map((message) => message.content[0].tool_use_id)).toEqual(['t1', 't2']);
  });

  it('raise the revision with every line that adds to a call', () => {
    const revisions = [3, 4, 5, 6, 7].map((length) => read(LOG.slice(0, length)).records[0].revision);
    expect(revisions).toEqual([...new Set(revisions)].sort((a, b) => a - b));
  });

  it('give the same calls when a resumed session repeats the lines', () => {
    expect(read([...LOG, ...LOG]).records).toEqual(read(LOG).records);
  });

  it('keep apart the conversations of sub-agents, whether inline, nested or with an id', () => {
    const inline = (uuid, parentUuid) => ({ isSidechain: true, uuid, parentUuid });
    const nested = (message) => ({
      type: 'progress',
      sessionId: 'claude-1',
      data: { type: 'agent_progress', agentId: 'c', message: { type: message.type, message: message.message } },
    });
    const { records } = read([
      claude.user('Task A', inline('a1', null)),
      claude.user('Task B', inline('b1', null)),
      nested(claude.user('Task C')),
      claude.user('Task D', { isSidechain: true, agentId: 'd' }),
      claude.reply('msg_d', claude.text('D'), 1, { isSidechain: true, agentId: 'd' }),
      claude.reply('msg_b', claude.text('B'), 1, inline('b2', 'b1')),
      nested(claude.reply('msg_c', claude.text('C'), 1)),
      claude.reply('msg_a', claude.text('A'), 1, inline('a2', 'a1')),
    ]);
    expect(records.map(({ id, session, request }) => [id, session, request.messages.map((m) => m.content)])).toEqual(
      ['D', 'B', 'C', 'A'].map((name) => [`msg_${name.toLowerCase()}`, 'claude-1', [`Task ${name}`]]),
    );
  });

  it('attach a result that comes after a long sub-agent', () => {
    const between = Array.from({ length: 500 }, (_, i) => claude.reply(`msg_sub${i}`, claude.text('…'), 1));
    const task = claude.reply('msg_1', claude.toolUse('t1', 'Task'), 1);
    const { records } = read([task, ...between, claude.result('t1', 'Found it')]);
    expect(records).toHaveLength(501);
    expect(records.find((record) => record.id === 'msg_1').tool_calls[0].result).toBe('Found it');
  });

  it('give an API error as a failed call without usage, and no call for other messages of the client', () => {
    const own = (id, text, fields) => ({
      ...claude.user(''),
      type: 'assistant',
      message: { id, model: '<synthetic>', content: [claude.text(text)], usage: { input_tokens: 0 } },
      ...fields,
    });
    const { records } = read([
      own('a', 'No response requested.'),
      own('b', 'API Error: 529', { isApiErrorMessage: true }),
    ]);
    expect(records).toMatchObject([{ id: 'b', response: { status: 529 } }]);
    expect(records[0].usage).toBeUndefined();
  });
});
