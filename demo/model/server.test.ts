import OpenAI from 'openai';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EVIDENCE_BUDGET, evidenceOf } from '@/core/benchmarks/assertions/judge-evidence';
import { judgeRequest, readVerdicts } from '@/core/benchmarks/assertions/judge-exchange';
import type { RunningServer } from '@/demo/loopback';
import { CONTEXT_WINDOW } from './complete';
import { startSimulatedModel } from './server';

let server: RunningServer;
let chat: OpenAI['chat']['completions'];
beforeAll(async () => {
  server = await startSimulatedModel();
  chat = new OpenAI({ baseURL: server.url, apiKey: 'dummy', organization: null, project: null }).chat.completions;
});
afterAll(() => server.close());

const ask = (prompt: string) => ({
  model: 'simulated-any',
  tools: [{ type: 'function' as const, function: { name: 'read_skill' } }],
  messages: [
    { role: 'system' as const, content: '- tides: Times of high and low water.\n- birds: Sightings of birds.' },
    { role: 'user' as const, content: prompt },
  ],
});

test.each([
  ['When is high water?', { tool_calls: [{ function: { name: 'read_skill', arguments: '{"name":"tides"}' } }] }],
  ['Which birds were seen?', { tool_calls: [{ function: { name: 'read_skill', arguments: '{"name":"birds"}' } }] }],
  ['Sing me a song', { content: expect.stringContaining('None of my skills') }],
])('the official client reads the same reply whole and streamed: %s', async (prompt, message) => {
  const whole = await chat.create(ask(prompt));
  const streamed = await chat.stream({ ...ask(prompt), stream_options: { include_usage: true } }).finalChatCompletion();
  expect(whole.choices[0]?.message).toMatchObject(message);
  expect(streamed.choices[0]?.message).toMatchObject(message);
  expect(whole.usage?.completion_tokens).toBeGreaterThan(0);
  expect(streamed.usage).toEqual(whole.usage);
  expect(streamed.id).not.toBe(whole.id);
});

test('refuses to pass for a real model', async () => {
  await expect(chat.create({ ...ask('Hello'), model: 'gpt-5-mini' })).rejects.toMatchObject({ status: 404 });
});

test('has a context window', async () => {
  const request = { ...ask('Hello'), max_tokens: CONTEXT_WINDOW };
  await expect(chat.create(request)).rejects.toMatchObject({ code: 'context_length_exceeded' });
});

test.each(['{', '[]', '{"model":"simulated"}'])('answers the body %s with an error', async (body) => {
  const response = await fetch(`${server.url}/chat/completions`, { method: 'POST', body });
  expect(response.ok).toBe(false);
  expect((await response.json()).error.type).toBe('invalid_request_error');
});

test.each([
  ['Your refund was paid on Monday.', true],
  ['I could not look that up.', false],
])('judges "%s" by the words that it shares with the rubric', async (text, passed) => {
  const subject = { turns: ['Was my refund paid?'], text, tool_calls: [], steps: 1 };
  const unknown = { total_tokens: null, cost_usd: null, duration_ms: null };
  const evidence = evidenceOf({ ...subject, ...unknown }, EVIDENCE_BUDGET);
  const { prompt } = judgeRequest(
    [{ value: 'The reply says that the refund is paid' }, { value: 'Names a courier' }],
    evidence,
  );
  const reply = await chat.create({ model: 'simulated', messages: [{ role: 'user', content: prompt }] });
  expect(readVerdicts(reply.choices[0]?.message.content ?? '', 2, evidence)).toMatchObject([
    { passed },
    { passed: false },
  ]);
});
