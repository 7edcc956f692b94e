import { describe, expect, it } from 'vitest';
import { readCapture } from './read-capture';

const user = { role: 'user', content: 'Go' };
const asks = (id: string | undefined, name: string) => ({
  role: 'assistant',
  tool_calls: [{ id, function: { name, arguments: '{}' } }],
});
const answers = (id: string | undefined, content: string) => ({ role: 'tool', tool_call_id: id, content });
const done = { role: 'assistant', content: 'Done' };
const call = (messages: object[], message: object) => ({
  request: { model: 'm', messages },
  response: {
    id: 'r',
    model: 'm-1',
    created: 1_700_000_000,
    choices: [{ message }],
    usage: { prompt_tokens: 10, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 8 } },
  },
});

describe('one call', () => {
  it("counts only the reply's tool calls", () => {
    const capture = readCapture(call([user, asks('1', 'a'), answers('1', 'Error: no')], asks('2', 'b')));
    expect(capture).toMatchObject({
      tool_calls: [{ name: 'b', result: null }],
      failure: null,
      timestamp: 1_700_000_000_000,
    });
  });

  it("applies the record's overrides", () => {
    const capture = readCapture({
      ...call([user], asks('1', 'a')),
      model: 'mine',
      response_id: 'given',
      timestamp: '2026-01-01T00:00:00Z',
      usage: { input_tokens: 5 },
      cost_usd: 0,
      tool_calls: [{ name: 'b', result: {} }],
    });
    expect(capture).toMatchObject({
      model: 'mine',
      response_id: 'given',
      timestamp: Date.UTC(2026, 0),
      usage: { input_tokens: 5, cache_read_tokens: 5, output_tokens: 2 },
      exchanges: [{ cost_usd: 0 }],
      score: 0.3,
    });
  });

  it.each(['error', 'errored'])('scores a record with `%s` as a provider error', (key) => {
    expect(readCapture({ ...call([user], done), [key]: 'Out of turns' })).toMatchObject({
      score: 0,
      failure: { kind: 'provider', message: 'Out of turns' },
    });
  });

  it("takes the provider and Gemini's model from the URL", () => {
    const url = 'https://generativelanguage.googleapis.com/v1beta/models/gemini-2.5-pro:generateContent';
    const capture = readCapture({
      request: { url, body: {} },
      response: { error: { code: 429, message: 'Slow down' } },
    });
    expect(capture).toMatchObject({
      status: 429,
      model: null,
      exchanges: [{ provider: 'google', request: { model: 'gemini-2.5-pro' } }],
    });
  });

  it('reads legacy completions and function calls', () => {
    expect(readCapture({ request: { prompt: 'One' }, response: { choices: [{ text: 'Two' }] } }).text).toBe('Two');
    expect(readCapture(call([user], { function_call: { name: 'a', arguments: '{"b":1}' } })).tool_calls).toMatchObject([
      { name: 'a', arguments: { b: 1 } },
    ]);
  });

  it('refuses what no dialect knows', () => {
    expect(() => readCapture({ request: { a: 1 }, response: { b: 2 } })).toThrow(/not those of/);
  });
});

describe('a conversation', () => {
  it.each(['same', undefined])('pairs results with the latest calls when ids are %s', (id) => {
    const messages = [
      user,
      asks(id, 'lost'),
      user,
      asks(id, 'a'),
      answers(id, 'one'),
      asks(id, 'b'),
      answers(id, 'Error: two'),
      done,
      user,
    ];
    const capture = readCapture({ messages });
    expect(capture.tool_calls.map(({ result }) => result)).toEqual([null, 'one', 'Error: two']);
    expect(capture).toMatchObject({ text: 'Done', usage_estimated: true, failure: { message: 'b: Error: two' } });
    expect(capture.conversation).toHaveLength(messages.length);
  });

  it('has no usage without a reply', () => {
    expect(readCapture({ messages: [user] }).usage).toBeNull();
  });
});

describe('a trial', () => {
  const calls = [call([user], asks('1', 'a')), call([user, asks('1', 'a'), answers('1', 'found')], done)];

  it('sums its calls and finds results in later requests', () => {
    expect(readCapture({ calls })).toMatchObject({
      usage: { input_tokens: 20, output_tokens: 4 },
      tool_calls: [{ name: 'a', result: 'found' }],
      text: 'Done',
    });
  });

  it('counts totals that are given once', () => {
    const capture = readCapture({ calls, cost_usd: 2, usage: { input_tokens: 99 } });
    expect(capture).toMatchObject({
      usage: { input_tokens: 99, output_tokens: 4 },
      exchanges: [{ cost_usd: 0 }, { cost_usd: 2 }],
    });
  });

  it('counts a background reply once, when it has finished', () => {
    const reply = { id: 'resp_1', object: 'response', background: true, output: [] };
    const begun = { request: { input: 'Go' }, response: { ...reply, status: 'queued' } };
    const poll = {
      request: { url: '/v1/responses/resp_1' },
      response: { ...reply, status: 'completed', usage: { input_tokens: 7, output_tokens: 1 } },
    };
    expect(readCapture(begun).exchanges).toMatchObject([{ usage: null, polled: false, reply: { pending: true } }]);
    expect(readCapture(poll).exchanges).toMatchObject([{ polled: true, reply: { pending: false } }]);
    expect(readCapture({ calls: [begun, poll, poll] }).usage?.input_tokens).toBe(7);
  });
});
