import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { awsEventsAsText } from '@/core/dialects/aws-event-stream';
import { eventStream, loadFixture } from '@/core/dialects/fixtures/load-fixture';
import { AWS_EVENT_STREAM, awsEventStream, awsFrame } from '@/testing/aws-event-stream';
import { useTestDatabase } from '@/testing/database';
import { useGateway } from '@/testing/gateway';
import { replying } from '@/testing/upstream';

useTestDatabase();
const rig = useGateway();

const CLAUDE = 'global.anthropic.claude-sonnet-4-5-20250929-v1:0';
const converse = loadFixture('bedrock-converse');
const claude = loadFixture('anthropic-messages');
const withoutModel = (json: string) => JSON.stringify({ ...JSON.parse(json), model: undefined, modelId: undefined });
const named = (text: string) => text.replace('model-1', 'claude-sonnet-4-5-20250929');

async function invoke(model: string, action: string, body: string, reply: string | Buffer, headers = {}) {
  rig.upstream.answer = replying(reply, typeof reply === 'string' ? headers : AWS_EVENT_STREAM);
  const path = `/model/${encodeURIComponent(model)}/${action}`;
  const { bytes } = await rig.call(`/bedrock${path}`, { body: withoutModel(body) });
  expect([rig.upstream.requests[0]?.url, bytes]).toEqual([path, Buffer.from(reply)]);
  return rig.capture();
}

it.each([
  ['converse', converse.request, converse.reply],
  ['converse-stream', converse.request, awsEventStream(converse.stream)],
  ['invoke', claude.request, named(claude.reply)],
  ['invoke-with-response-stream', claude.request, awsEventStream(named(claude.stream), 'invoke')],
])('captures and prices a call of Claude through %s', async (action, request, reply) => {
  expect(await invoke(CLAUDE, action, request, reply)).toMatchObject({
    model: action.startsWith('converse') ? CLAUDE : 'claude-sonnet-4-5-20250929',
    text: 'Let me check.',
    tool_calls: [{ name: 'stock', arguments: { sku: 'K-1' } }],
    input_tokens: 120,
    cache_read_tokens: 100,
    output_tokens: 30,
    usage_estimated: false,
    cost_usd: 0.00054,
    partial: false,
    failing: false,
    ttft_ms: action.endsWith('stream') ? expect.any(Number) : null,
  });
});

it('takes an ARN for the model, and keeps hour-long cache writes apart', async () => {
  const arn = `arn:aws:bedrock:us-east-1:123456789012:inference-profile/${CLAUDE}`;
  const cacheDetails = [
    { ttl: '1h', inputTokens: 600 },
    { ttl: '5m', inputTokens: 400 },
  ];
  const usage = { inputTokens: 0, outputTokens: 0, cacheWriteInputTokens: 1000, cacheDetails };
  const reply = JSON.stringify({ ...JSON.parse(converse.reply), usage });
  expect(await invoke(arn, 'converse', converse.request, reply)).toMatchObject({ model: arn, cost_usd: 0.0051 });
});

describe('InvokeModel with a model that has a format of its own', () => {
  const request = '{"prompt":"Hello"}';
  const read = { text: 'Hi there', input_tokens: 7, output_tokens: 3, usage_estimated: false, partial: false };

  it.each([
    ['meta.llama3-3-70b-instruct-v1:0', { generation: 'Hi there', prompt_token_count: 7, generation_token_count: 3 }],
    ['amazon.titan-text-express-v1', { inputTextTokenCount: 7, results: [{ tokenCount: 3, outputText: 'Hi there' }] }],
    [
      'amazon.nova-pro-v1:0',
      { output: { message: { content: [{ text: 'Hi there' }] } }, usage: { inputTokens: 7, outputTokens: 3 } },
    ],
  ])('reads %s', async (model, reply) => {
    expect(await invoke(model, 'invoke', request, JSON.stringify(reply))).toMatchObject({ model, ...read });
  });

  it('takes the usage from the headers where the body has none', async () => {
    const headers = { 'x-amzn-bedrock-input-token-count': '7', 'x-amzn-bedrock-output-token-count': '3' };
    const reply = '{"outputs":[{"text":"Hi there","stop_reason":"stop"}]}';
    expect(await invoke('mistral.mistral-large-2402-v1:0', 'invoke', request, reply, headers)).toMatchObject(read);
  });

  it.each([
    (text: string) => ({ generation: text }),
    (content: string) => ({ choices: [{ index: 0, delta: { content } }] }),
  ])('takes the usage of a stream from its invocation metrics (%#)', async (piece) => {
    const metrics = { 'amazon-bedrock-invocationMetrics': { inputTokenCount: 7, outputTokenCount: 3 } };
    const stream = awsEventStream(eventStream(piece('Hi '), { ...piece('there'), ...metrics }), 'invoke');
    expect(await invoke('some.model-v1:0', 'invoke-with-response-stream', request, stream)).toMatchObject(read);
  });
});

it('fails a stream that ends in an exception', async () => {
  const exception = awsFrame('throttlingException', { message: 'Too many tokens' }, 'exception');
  const stream = Buffer.concat([awsFrame('messageStart', { role: 'assistant' }), exception]);
  expect(await invoke(CLAUDE, 'converse-stream', converse.request, stream)).toMatchObject({
    failure: { kind: 'provider', message: 'Too many tokens' },
  });
});

it('says why AWS refuses a signature that was made for the gateway', async () => {
  const errorType = { 'x-amzn-errortype': 'InvalidSignatureException:http://internal.amazon.com/coral/' };
  rig.upstream.answer = replying('{"message":"The signature we calculated does not match"}', errorType, 403);
  const headers = { authorization: 'AWS4-HMAC-SHA256 Credential=dummy, SignedHeaders=host, Signature=0' };
  const { status, text } = await rig.call(`/bedrock/model/${CLAUDE}/converse`, { headers, body: converse.request });
  expect([status, JSON.parse(text).message]).toEqual([403, expect.stringContaining('AWS_BEARER_TOKEN_BEDROCK')]);
  expect((await rig.capture()).failure?.message).toContain('Signature Version 4');
});

it('only relays a count of tokens', async () => {
  await rig.call(`/bedrock/model/${CLAUDE}/count-tokens`);
  await rig.call();
  expect((await rig.capture()).model).toBe('gpt-5-mini');
});

it('keeps the whole frames of a stream wherever a piece of it is lost', () => {
  const events = converse.stream.split(/(?<=\n\n)/);
  const frames = events.map((event) => awsEventStream(event));
  const whole = Buffer.concat(frames);
  const offset = (index: number) => Buffer.concat(frames.slice(0, index)).length;
  fc.assert(
    fc.property(fc.nat(whole.length), fc.nat(400), (from, lost) => {
      const text = awsEventsAsText(
        Buffer.concat([whole.subarray(0, from), Buffer.alloc(3, 255), whole.subarray(from + lost)]),
      );
      expect(text).toBe(events.filter((_, at) => offset(at + 1) <= from || offset(at) >= from + lost).join(''));
    }),
    { seed: 1 },
  );
});
