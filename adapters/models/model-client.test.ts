import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { noteGatewayPort } from '@/adapters/files/gateway-ports';
import { runAgent } from '@/core/runs/agent-loop';
import { openModel } from '@/services/runs/open-model';
import { freePort } from '@/testing/free-port';
import { tempFolder } from '@/testing/temp-folder';
import { chatReply, replying, startUpstream, type Upstream } from '@/testing/upstream';
import { findEndpoint } from './endpoint';

const KEY = 'plain-words-as-a-key';
const OPTIONS = { timeout_seconds: 30, max_retries: 2 };
const HELLO = { system: null, turns: [{ role: 'user' as const, text: 'Hello' }], tools: [] };
const input_schema = { type: 'object', properties: { city: { type: 'string' } } };
const tools = {
  tools: [{ name: 'weather', description: 'The weather', input_schema, connector: null }],
  call: async (_name, { city }) => ({ result: `Rain in ${city}`, error: null }),
  isReadOnly: () => true,
};

let upstream: Upstream;
let bodies: unknown[];

function provide(api: string, base_url = upstream.url) {
  const providers = { mock: { base_url, api, api_key_env: 'MOCK_KEY' } };
  process.env.SKILLGAUGE_WORKSPACE = tempFolder({ 'skillgauge.yaml': JSON.stringify({ providers }) });
}

/** Each answer in turn, as `[status, body, headers]`; the last repeats. */
function answers(...list) {
  upstream.answer = async (request, response) => {
    bodies.push(JSON.parse(await text(request)));
    const [status, body, headers] = list[Math.min(bodies.length, list.length) - 1];
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  };
}

beforeEach(async () => {
  upstream = await startUpstream();
  bodies = [];
  process.env.MOCK_KEY = KEY;
  provide('openai-chat');
});
afterEach(() => upstream.close());

// Model-written exchanges. Each first reply carries something opaque that the provider insists on getting back.
const chatMessage = {
  role: 'assistant',
  content: null,
  reasoning_details: [{ type: 'reasoning.encrypted', data: 'opaque' }],
  tool_calls: [{ id: 'c1', type: 'function', function: { name: 'weather', arguments: '{"city":"Oslo"}' } }],
};
const responseItems = [
  { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'opaque' },
  { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'weather', arguments: '{"city":"Oslo"}' },
];
const blocks = [
  { type: 'thinking', thinking: 'Look it up.', signature: 'opaque' },
  { type: 'tool_use', id: 'c1', name: 'weather', input: { city: 'Oslo' } },
];
const parts = [{ functionCall: { name: 'weather', args: { city: 'Oslo' } }, thoughtSignature: 'opaque' }];
const cache_control = { type: 'ephemeral' };
const usage = { input_tokens: 100, output_tokens: 10 };
const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10 };

const DIALECTS = [
  {
    api: 'openai-chat',
    path: '/chat/completions',
    headers: { authorization: `Bearer ${KEY}` },
    replies: [{ choices: [{ message: { ...chatMessage, refusal: null } }] }, JSON.parse(chatReply('Take a coat.'))],
    second: {
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: 'Weather?' },
        chatMessage,
        { role: 'tool', tool_call_id: 'c1', content: 'Rain in Oslo' },
      ],
      tools: [{ type: 'function', function: { name: 'weather', parameters: input_schema } }],
    },
  },
  {
    api: 'openai-responses',
    path: '/responses',
    headers: { authorization: `Bearer ${KEY}` },
    replies: [
      { object: 'response', output: responseItems },
      {
        object: 'response',
        output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Take a coat.' }] }],
        usage,
      },
    ],
    second: {
      instructions: 'Be brief.',
      input: [
        { role: 'user', content: [{ text: 'Weather?' }] },
        ...responseItems,
        { type: 'function_call_output', call_id: 'c1', output: 'Rain in Oslo' },
      ],
      tools: [{ type: 'function', name: 'weather', parameters: input_schema, strict: false }],
      store: false,
      include: ['reasoning.encrypted_content'],
    },
  },
  {
    api: 'anthropic-messages',
    path: '/v1/messages',
    headers: { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' },
    replies: [
      { type: 'message', content: blocks },
      { type: 'message', content: [{ type: 'text', text: 'Take a coat.' }], usage },
    ],
    second: {
      system: [{ text: 'Be brief.', cache_control }],
      max_tokens: 8192,
      messages: [
        { role: 'user', content: [{ text: 'Weather?' }] },
        { role: 'assistant', content: blocks },
        {
          role: 'user',
          content: [{ type: 'tool_result', tool_use_id: 'c1', content: 'Rain in Oslo', cache_control }],
        },
      ],
      tools: [{ name: 'weather', input_schema }],
    },
  },
  {
    api: 'gemini',
    path: '/v1beta/models/gpt-5.4-mini:generateContent',
    headers: { 'x-goog-api-key': KEY },
    replies: [
      { candidates: [{ content: { parts } }] },
      { candidates: [{ content: { parts: [{ text: 'Take a coat.' }] } }], usageMetadata },
    ],
    second: {
      systemInstruction: { parts: [{ text: 'Be brief.' }] },
      contents: [
        { role: 'user', parts: [{ text: 'Weather?' }] },
        { role: 'model', parts },
        { role: 'user', parts: [{ functionResponse: { name: 'weather', response: { content: 'Rain in Oslo' } } }] },
      ],
      tools: [{ functionDeclarations: [{ name: 'weather', parametersJsonSchema: input_schema }] }],
    },
  },
];

describe.each(DIALECTS)('$api', ({ api, path, headers, replies, second }) => {
  it('carries a tool turn, with the reasoning that came before it', async () => {
    provide(api);
    answers(...replies.map((reply) => [200, reply]));
    const task = { system: 'Be brief.', messages: ['Weather?'], max_iterations: 5 };
    const transcript = await runAgent(task, openModel('mock/gpt-5.4-mini', OPTIONS), tools);

    expect(transcript.ending).toEqual({ kind: 'answered' });
    expect(upstream.requests[1]).toMatchObject({ url: path, headers });
    expect(bodies[1]).toMatchObject(second);
    expect(transcript.answers[1].exchange).toMatchObject({
      dialect: api,
      usage,
      reply: { parts: [{ text: 'Take a coat.' }] },
    });
    // What was recorded first has not grown with the conversation.
    expect(transcript.answers[0].record.request).toMatchObject({ body: bodies[0] });
    expect(JSON.stringify(transcript.answers)).not.toContain(KEY);
  });

  it('does not take a page of HTML for an empty reply', async () => {
    provide(api);
    answers([200, '<html>Sign in</html>']);
    const { failure } = await openModel('mock/m', { ...OPTIONS, max_retries: 0 }).call(HELLO);
    expect(failure).toMatchObject({ kind: 'unserved', message: expect.stringContaining('Sign in') });
  });
});

describe('failures', () => {
  const refusal = (message: string) => ({ error: { message } });

  it('waits as long as retry-after asks, and then succeeds', async () => {
    answers([429, refusal('Slow down'), { 'retry-after': '1' }], [200, chatReply()]);
    const started = Date.now();
    const { failure, record } = await openModel('mock/m', OPTIONS).call(HELLO);
    expect(failure).toBeNull();
    expect(Date.parse(record.timestamp) - started).toBeGreaterThanOrEqual(1000);
  });

  it.each([
    [503, 'Overloaded', 'unserved', 3],
    [400, 'Unsupported parameter', 'unserved', 1],
    [400, "This model's maximum context length is 8192 tokens", 'context', 1],
    [400, 'prompt is too long: 210000 tokens > 200000 maximum', 'context', 1],
    [400, 'The input token count (9) exceeds the maximum number of tokens allowed (8).', 'context', 1],
    [429, 'Request too large for gpt-6-sol on tokens per min', 'unserved', 1],
    [401, 'Incorrect API key', 'fatal', 1],
    [404, 'The model does not exist', 'fatal', 1],
    [400, 'API key not valid. Please pass a valid API key.', 'fatal', 1],
    [429, 'insufficient_quota', 'fatal', 1],
  ])('reads %i "%s" as %s after %i attempts', async (status, message, kind, attempts) => {
    answers([status, refusal(message), { 'retry-after-ms': '1' }]);
    const { failure } = await openModel('mock/m', OPTIONS).call(HELLO);
    expect(failure).toEqual({ kind, message: `mock/m: HTTP ${status}: ${message}` });
    expect(bodies).toHaveLength(attempts);
  });

  it.each([
    ['Gemini', 200, { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } }],
    ['Azure', 400, { error: { code: 'content_filter', message: 'The response was filtered.' } }],
    ['OpenAI', 400, refusal('Invalid prompt: your prompt was flagged as potentially violating our usage policy.')],
    ['OpenRouter', 403, refusal('The model requires moderation. Your input was flagged.')],
  ])("does not send again what %s's filter has blocked", async (_, status, body) => {
    answers([status, body]);
    expect((await openModel('mock/m', OPTIONS).call(HELLO)).failure?.kind).toBe('filtered');
    expect(bodies).toHaveLength(1);
  });

  it('outwaits more 429s than it would faults', async () => {
    const limited = [429, refusal('Please try again in 5ms.')];
    answers(limited, limited, limited, [200, chatReply()]);
    expect((await openModel('mock/m', OPTIONS).call(HELLO)).failure).toBeNull();
  });

  it('gives up at once when told to come back in an hour', async () => {
    answers([429, refusal('Daily quota'), { 'retry-after': '3600' }]);
    expect((await openModel('mock/m', OPTIONS).call(HELLO)).failure?.kind).toBe('unserved');
    expect(bodies).toHaveLength(1);
  });

  it('keeps a key that the provider quotes out of the record', async () => {
    answers([401, refusal(`Incorrect API key: ${KEY}`)]);
    expect(JSON.stringify(await openModel('mock/m', OPTIONS).call(HELLO))).not.toContain(KEY);
  });

  it('times out on a reply that stalls midway', async () => {
    upstream.answer = (_, response) => response.writeHead(200).write('{"choices":');
    const { failure } = await openModel('mock/m', { timeout_seconds: 0.2, max_retries: 0 }).call(HELLO);
    expect(failure).toMatchObject({ kind: 'unserved', message: expect.stringContaining('timed out after 0.2 s') });
  });

  it('names a provider that cannot be reached', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    provide('openai-chat', url);
    const { failure } = await openModel('mock/m', { ...OPTIONS, max_retries: 0 }).call(HELLO);
    expect(failure?.message).toContain(`No answer from ${url}`);
  });

  it('follows no redirect', async () => {
    upstream.answer = replying('', { location: `${upstream.url}/elsewhere` }, 307);
    expect((await openModel('mock/m', OPTIONS).call(HELLO)).failure?.kind).toBe('fatal');
    expect(upstream.requests).toHaveLength(1);
  });

  it('rejects when cancelled during a call', async () => {
    const cancel = new AbortController();
    upstream.answer = () => cancel.abort(new Error('Cancelled'));
    await expect(openModel('mock/m', OPTIONS).call(HELLO, cancel.signal)).rejects.toThrow('Cancelled');
  });
});

describe('naming a model', () => {
  it.each([
    ['gpt-5.4-mini', 'OPENAI_API_KEY'],
    ['o3', 'OPENAI_API_KEY'],
    ['claude-haiku-4-5', 'ANTHROPIC_API_KEY'],
    ['gemini-2.5-pro', 'GEMINI_API_KEY'],
    ['llama3', 'Write the model as provider/name'],
    ['nowhere/llama3', 'There is no provider "nowhere"'],
  ])('says what %s lacks before any call', (model, message) => {
    expect(() => openModel(model, OPTIONS)).toThrow(message);
  });

  it("keeps the slashes of a model's own name", async () => {
    answers([200, chatReply()]);
    await openModel('mock/meta/llama-4', OPTIONS).call(HELLO);
    expect(bodies).toEqual([{ model: 'meta/llama-4', messages: [{ role: 'user', content: 'Hello' }] }]);
  });
});

it('passes over a base URL that leads to a running gateway of ours, on any port', () => {
  process.env.OPENAI_API_KEY = KEY;
  process.env.OPENAI_BASE_URL = `${upstream.url}/v1`;
  const forget = noteGatewayPort(Number(new URL(upstream.url).port));
  expect(findEndpoint('gpt-5.4-mini').base_url).toBe('https://api.openai.com/v1');
  forget();
  expect(findEndpoint('gpt-5.4-mini').base_url).toBe(`${upstream.url}/v1`);
});
