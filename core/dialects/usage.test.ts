import { expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { eventStream } from './fixtures/load-fixture';

const chat = (usage: object) => ({ choices: [{ message: { content: 'Hello' } }], usage });
const counts = (prompt_tokens: number, completion_tokens: number, total_tokens: number) => ({
  prompt_tokens,
  completion_tokens,
  total_tokens,
});
const cached = (cached_tokens: number, cache_write_tokens = 0) => ({
  prompt_tokens_details: { cached_tokens, cache_write_tokens },
});
const reasoned = (reasoning_tokens: number) => ({ completion_tokens_details: { reasoning_tokens } });

// Input, cache reads, cache writes, of those for an hour, output, reasoning.
it.each<[string, unknown, number[]]>([
  ['cache inside the prompt', chat({ ...counts(100, 5, 105), ...cached(80) }), [100, 80, 0, 0, 5, 0]],
  [
    "DeepSeek's repeated cache count",
    chat({ ...counts(100, 5, 105), ...cached(80), prompt_cache_hit_tokens: 80 }),
    [100, 80, 0, 0, 5, 0],
  ],
  [
    "Mistral's cache count",
    chat({ ...counts(100, 5, 105), ...cached(0), num_cached_tokens: 64 }),
    [100, 64, 0, 0, 5, 0],
  ],
  ["Mistral's audio", chat({ ...counts(10, 5, 390), prompt_audio_seconds: 4 }), [385, 0, 0, 0, 5, 0]],
  ['thinking only in the total', chat(counts(35, 12, 109)), [35, 0, 0, 0, 74, 62]],
  ['reasoning outside the completion', chat({ ...counts(10, 5, 55), ...reasoned(40) }), [10, 0, 0, 0, 45, 40]],
  ['cache outside the prompt and the total', chat({ ...counts(10, 5, 15), ...cached(161) }), [171, 161, 0, 0, 5, 0]],
  ['cache outside the prompt only', chat({ ...counts(10, 5, 176), ...cached(161) }), [171, 161, 0, 0, 5, 0]],
  ['tokens both read and written', chat({ ...counts(2168, 5, 2173), ...cached(2161, 2161) }), [2168, 2161, 7, 0, 5, 0]],
  [
    'usage in an error chunk',
    eventStream({ choices: [], error: { message: 'Limit' }, usage: { ...counts(43, 10, 53), ...reasoned(11) } }),
    [43, 0, 0, 0, 10, 10],
  ],
  [
    'usage on every chunk, and no finish reason',
    eventStream(chat(counts(9, 1, 10)), chat(counts(9, 4, 13))),
    [9, 0, 0, 0, 4, 0],
  ],
  ["Groq's usage", eventStream({ choices: [], x_groq: { usage: counts(9, 4, 13) } }), [9, 0, 0, 0, 4, 0]],
  ['counts written as text', chat({ prompt_tokens: '100', completion_tokens: '5' }), [100, 0, 0, 0, 5, 0]],
  ['a reported zero', chat(counts(0, 0, 0)), [0, 0, 0, 0, 0, 0]],
  [
    'OpenAI embeddings',
    { object: 'list', data: [{ embedding: [1] }], usage: { prompt_tokens: 8, total_tokens: 8 } },
    [8, 0, 0, 0, 0, 0],
  ],
  ['Gemini embeddings', { embedding: { values: [1] }, usageMetadata: { promptTokenCount: 8 } }, [8, 0, 0, 0, 0, 0]],
  [
    'Vertex embeddings',
    { embeddings: [{ statistics: { token_count: 3 } }, { statistics: { token_count: 5 } }] },
    [8, 0, 0, 0, 0, 0],
  ],
  [
    'a compaction',
    { object: 'response.compaction', output: [], usage: { input_tokens: 90, output_tokens: 7 } },
    [90, 0, 0, 0, 7, 0],
  ],
  [
    "Gemini's snake_case",
    { usage_metadata: { prompt_token_count: 9, tool_use_prompt_token_count: 4, thoughts_token_count: 2 } },
    [13, 0, 0, 0, 2, 2],
  ],
  [
    'both kinds of cache write',
    {
      type: 'message',
      usage: {
        input_tokens: 3,
        cache_creation_input_tokens: 50,
        cache_creation: { ephemeral_1h_input_tokens: 30 },
        output_tokens: 2,
      },
    },
    [53, 0, 50, 30, 2, 0],
  ],
  [
    'iterations that the totals omit',
    {
      type: 'message',
      usage: {
        input_tokens: 10,
        output_tokens: 1,
        iterations: ['message', 'compaction', 'advisor_message'].map((type) => ({
          type,
          input_tokens: 10,
          output_tokens: 1,
        })),
      },
    },
    [30, 0, 0, 0, 3, 0],
  ],
])('normalises %s', (_, response, expected) => {
  const { usage, usage_estimated } = readCapture({ request: {}, response });
  expect(Object.values(usage ?? {})).toEqual(expected);
  expect(usage_estimated).toBe(false);
});

it.each([
  [{ cost: 0.5, is_byok: false, cost_details: { upstream_inference_cost: 0.5 } }, 0.5],
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
  [{ cost: 0, is_byok: true }, null],
  [{ cost: 0 }, 0],
  [{ cost_in_usd_ticks: 25_000_000 }, 0.0025],
])('reads the reported cost in %j', (usage, cost) => {
  expect(readCapture({ request: {}, response: chat(usage) }).exchanges[0]?.cost_usd).toBe(cost);
});

it('estimates missing usage, and does not size an image by its base64', () => {
  const content = [
    { type: 'text', text: 'word '.repeat(80) },
    { type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(1e6)}` } },
  ];
  const capture = readCapture({ request: { messages: [{ role: 'user', content }] }, response: chat({}) });
  expect(capture).toMatchObject({ usage_estimated: true, usage: { input_tokens: 904, output_tokens: 2 } });
});
