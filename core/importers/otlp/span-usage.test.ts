import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checkRecord } from '@/core/captures/record-schema';
import { usageOfCounts } from '@/core/dialects/named-usage';
import { readText } from '@/core/importers/fixtures/read-text';
import { otlp } from '@/core/importers/fixtures/samples';

const read = (...spans) => readText(JSON.stringify(otlp.request(...spans))).records;
const under = (prefix: string, counts: object) =>
  Object.fromEntries(Object.entries(counts).map(([name, count]) => [prefix + name, count]));
const genAi = (counts: object) => under('gen_ai.usage.', counts);
const metadata = (held: object) => ({ 'ai.response.providerMetadata': JSON.stringify(held) });
const CLAUDE_CODE = {
  'span.type': 'llm_request',
  input_tokens: 600,
  output_tokens: 50,
  cache_read_tokens: 300,
  cache_creation_tokens: 100,
};

/** Each is one call: 1,000 tokens in, of which 300 were read from the cache, and 50 out. */
it.each([
  ['Claude Code', CLAUDE_CODE, { cache_write_tokens: 100 }],
  [
    'a newer Claude Code',
    { ...CLAUDE_CODE, ...genAi({ input_tokens: 1000 }), cache_ttl: '1h' },
    { cache_write_1h_tokens: 100 },
  ],
  [
    'AI SDK 5',
    under('ai.usage.', { inputTokens: 1000, outputTokens: 50, cachedInputTokens: 300, reasoningTokens: 20 }),
    { reasoning_tokens: 20 },
  ],
  [
    'AI SDK 6',
    under('ai.usage.', {
      'inputTokenDetails.noCacheTokens': 600,
      'inputTokenDetails.cacheReadTokens': 300,
      'inputTokenDetails.cacheWriteTokens': 100,
      inputTokens: 1000,
      outputTokens: 50,
    }),
    { cache_write_tokens: 100 },
  ],
  [
    'AI SDK 5 on Anthropic',
    {
      ...genAi({ input_tokens: 600, output_tokens: 50 }),
      ...metadata({
        anthropic: {
          usage: {
            input_tokens: 600,
            output_tokens: 1,
            cache_read_input_tokens: 300,
            cache_creation_input_tokens: 100,
          },
        },
      }),
    },
    { cache_write_tokens: 100 },
  ],
  [
    'AI SDK 4 on OpenAI',
    {
      ...under('ai.usage.', { promptTokens: 1000, completionTokens: 50 }),
      ...metadata({ openai: { cachedPromptTokens: 300 } }),
    },
    {},
  ],
  [
    'a total with the cache apart',
    genAi({
      input_tokens: 600,
      output_tokens: 50,
      total_tokens: 1050,
      cache_read_input_tokens: 300,
      cache_write_input_tokens: 100,
    }),
    { reasoning_tokens: 0 },
  ],
  [
    'a total with reasoning apart',
    genAi({
      input_tokens: 1000,
      output_tokens: 30,
      reasoning_tokens: 20,
      total_tokens: 1050,
      cached_input_tokens: 300,
    }),
    { reasoning_tokens: 20 },
  ],
  [
    'a total that alone shows reasoning',
    under('llm.token_count.', { prompt: 1000, completion: 30, total: 1050, 'prompt_details.cache_read': 300 }),
    { reasoning_tokens: 20 },
  ],
  [
    'more reasoning than output',
    genAi({ input_tokens: 1000, output_tokens: 10, 'reasoning.output_tokens': 40, 'input_tokens.cached': 300 }),
    { reasoning_tokens: 40 },
  ],
  [
    'Google’s ADK',
    {
      ...genAi({ input_tokens: 1000, output_tokens: 30 }),
      'gcp.vertex.agent.llm_response': JSON.stringify({
        usage_metadata: { cached_content_token_count: 300, thoughts_token_count: 20, total_token_count: 1050 },
      }),
    },
    { reasoning_tokens: 20 },
  ],
  [
    'an object of counts',
    { 'langfuse.observation.usage_details': '{"input":700,"input_cached_tokens":300,"output":50,"total":1050}' },
    {},
  ],
])('reads the usage of %s', (_, attributes, more) => {
  const [record] = read(
    otlp.span(1, null, { 'gen_ai.request.model': 'a-model', 'gen_ai.request.max_tokens': 9, ...attributes }),
  );
  expect(record?.usage).toMatchObject({ input_tokens: 1000, cache_read_tokens: 300, output_tokens: 50, ...more });
});

it('takes counts under other names for usage only on the span of a model', () => {
  expect(read(otlp.span(1, null, { input_tokens: 5, 'disk.usage.input': 7 }))).toEqual([]);
});

it('reads a tool loop of the AI SDK, and not the sum on the span around it', () => {
  const sdk = (operation: string, inputTokens: number) => ({
    'ai.operationId': operation,
    'ai.model.id': 'gpt-5-mini',
    'ai.model.provider': 'openai.responses',
    ...under('ai.usage.', { inputTokens, outputTokens: 10 }),
  });
  const asked = { toolCallId: 't1', toolName: 'count', input: '{"sku":"lamp"}' };
  const tool = under('ai.toolCall.', { id: 't1', name: 'count', result: '4' });
  expect(
    read(
      otlp.span(1, null, sdk('ai.generateText', 300)),
      otlp.span(2, 1, {
        ...sdk('ai.generateText.doGenerate', 100),
        'ai.prompt.messages': JSON.stringify([{ role: 'user', content: [{ type: 'text', text: 'Stock?' }] }]),
        'ai.response.toolCalls': JSON.stringify([asked]),
      }),
      otlp.span(3, 1, { 'ai.operationId': 'ai.toolCall', ...tool }),
      otlp.span(4, 1, { ...sdk('ai.generateText.doGenerate', 200), 'ai.response.text': 'Four.' }),
    ),
  ).toMatchObject([
    {
      provider: 'openai',
      model: 'gpt-5-mini',
      request: { messages: [{ role: 'user', content: 'Stock?' }] },
      tool_calls: [{ name: 'count', arguments: { sku: 'lamp' }, result: '4' }],
    },
    { usage: { input_tokens: 200 }, response: { choices: [{ message: { content: 'Four.' } }] } },
  ]);
});

it.each([
  {
    'langfuse.observation.type': 'generation',
    'langfuse.observation.model.name': 'gpt-4.1',
    'langfuse.observation.usage_details': JSON.stringify({ input: 700, input_cached_tokens: 300, output: 50 }),
  },
  {
    'mlflow.spanType': '"CHAT_MODEL"',
    'mlflow.llm.model': '"gpt-4.1"',
    'mlflow.chat.tokenUsage': JSON.stringify({ input_tokens: 1000, output_tokens: 50, cache_read_input_tokens: 300 }),
  },
  {
    'gen_ai.request.model': 'gpt-4.1',
    ...genAi({ 'details.input_tokens': 700, 'details.cache_read_input_tokens': 300 }),
    ...genAi({ input_tokens: 1000, output_tokens: 50 }),
  },
])('counts the call of the span %j', (attributes) => {
  expect(read(otlp.span(1, null, attributes))).toMatchObject([
    { model: 'gpt-4.1', usage: { input_tokens: 1000, cache_read_tokens: 300, output_tokens: 50 } },
  ]);
});

it.each([
  ['chat', { written: 50 }, true],
  ['chat', { output_tokens: 0 }, undefined],
  ['embeddings', {}, undefined],
])('for %s with an input count and %j, estimated is %s', (operation, counts, estimated) => {
  const span = otlp.span(1, null, { 'gen_ai.operation.name': operation, ...genAi({ input_tokens: 9, ...counts }) });
  expect(read(span).map(({ usage_estimated }) => usage_estimated)).toEqual([estimated]);
});

it('reads such names in a line of capture JSONL too', () => {
  const usage = { inputTokens: 1000, outputTokens: 50, inputTokenDetails: { cacheReadTokens: 300 } };
  expect(checkRecord({ messages: [{}], usage })).toMatchObject({
    record: { usage: { input_tokens: 1000, cache_read_tokens: 300, output_tokens: 50 } },
  });
});

it('finds the true counts from a total, whatever was counted apart', () => {
  const count = fc.integer({ min: 1, max: 100_000 });
  fc.assert(
    fc.property(
      count,
      count,
      count,
      count,
      fc.boolean(),
      fc.boolean(),
      (fresh, read, text, reasoning, cacheApart, reasoningApart) => {
        fc.pre(read !== reasoning);
        const [input_tokens, output_tokens] = [fresh + read, text + reasoning];
        const given = { input: cacheApart ? fresh : input_tokens, output: reasoningApart ? text : output_tokens };
        expect(usageOfCounts({ ...given, read, reasoning, total: input_tokens + output_tokens })).toMatchObject({
          input_tokens,
          output_tokens,
          cache_read_tokens: read,
          reasoning_tokens: reasoning,
        });
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
