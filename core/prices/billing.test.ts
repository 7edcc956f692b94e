import { waitForUpdate } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { checkRecord } from '@/core/captures/record-schema';
import { readText } from '@/core/importers/fixtures/read-text';
import { ZERO_USAGE } from '@/core/records/usage';
import { ADDED_PRICES } from './added-prices';
import { toUsd } from './money';
import { priceCall, priceGaps } from './price-call';
import { priceCapture } from './price-capture';
import { describeGap } from './price-gap';
import { ratesOf } from './rates';
import { readPriceTable } from './read-price-table';

/** The cost of a record, or why it has none. */
function cost(line: object, overrides = {}) {
  const checked = checkRecord({ timestamp: '2026-12-30T10:00:00Z', request: {}, ...line });
  if ('reason' in checked) throw new Error(checked.reason);
  const { exchanges } = readCapture(checked.record);
  const { cost_pico } = priceCapture(exchanges, overrides);
  return cost_pico === null ? priceGaps(exchanges, overrides).map(describeGap).join() : toUsd(cost_pico);
}

// Each call has 100,000 input tokens and 1,000 output tokens.
const claude = (model: string, stated = {}) => ({
  response: { type: 'message', model, content: [], usage: { input_tokens: 1e5, output_tokens: 1e3, ...stated } },
});
const gpt = (model: string, stated = {}) => ({
  response: { object: 'response', model, output: [], usage: { input_tokens: 1e5, output_tokens: 1e3 }, ...stated },
});
const gemini = (modelVersion: string, stated = {}, candidate = {}) => ({
  response: {
    modelVersion,
    candidates: [candidate],
    usageMetadata: { promptTokenCount: 1e5, candidatesTokenCount: 1e3, ...stated },
  },
});
const stream = (...events: object[]) => ({
  response: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''),
});
const search = (type: string) => ({ type: 'web_search_call', status: 'completed', action: { type } });
const grounded = { groundingMetadata: { webSearchQueries: ['a', 'b'] } };

const cachedLong = (model: string) => {
  const details = { cache_write_tokens: 5e4, cache_write_tokens_details: { ttl_30m_tokens: 1e4, ttl_12h_tokens: 4e4 } };
  return gpt(model, { usage: { input_tokens: 1e5, output_tokens: 1e3, input_tokens_details: details } });
};
const onVertex = (location: string, line: object) => ({
  ...line,
  request: { url: `https://aiplatform.googleapis.com/v1/projects/p/locations/${location}/publishers/x`, body: {} },
});
const onBedrock = (name: string, line: object) => ({ ...line, provider: 'aws', request: { model: name } });

const modalities = (counts: Record<string, number>) =>
  Object.entries(counts).map(([modality, tokenCount]) => ({ modality, tokenCount }));
const spoken = (model: string, input = 4e4, output = 500) => ({
  response: {
    model,
    choices: [],
    usage: {
      prompt_tokens: 1e5,
      completion_tokens: 1e3,
      prompt_tokens_details: { audio_tokens: input },
      completion_tokens_details: { audio_tokens: output },
    },
  },
});
const drawn = (model: string, stated = {}) =>
  gemini(model, { candidatesTokensDetails: modalities({ IMAGE: 800 }), ...stated });
const heard = (model: string) =>
  gemini(model, {
    promptTokensDetails: modalities({ TEXT: 1e4, VIDEO: 4e4, AUDIO: 5e4 }),
    cachedContentTokenCount: 3e4,
    cacheTokensDetails: modalities({ VIDEO: 1e4, AUDIO: 2e4 }),
  });

describe('audio, images and video', () => {
  it.each([
    ['audio both ways', spoken('gpt-audio'), 0.15 + 1.28 + 0.005 + 0.032],
    ['cached audio beside video', heard('gemini-2.5-flash'), 0.012 + 0.03 + 0.0003 + 0.002 + 0.0025],
    ['audio at the price of text', heard('gemini-2.5-pro'), 0.0875 + 0.00375 + 0.01],
    ['an image that was drawn', drawn('gemini-2.5-flash-image'), 0.03 + 0.0005 + 0.024],
    ['an image in a batch', drawn('gemini-2.5-flash-image', { serviceTier: 'batch' }), 0.02725],
    ["a record's own counts", { ...gpt('gpt-audio'), usage: { input_audio_tokens: 1e5 } }, 3.2 + 0.01],
    ['more audio than tokens', spoken('gpt-audio', 1e9, 1e9), 3.2 + 0.064],
  ])('prices %s', (_, line, usd) => expect(cost(line)).toBeCloseTo(usd, 9));

  it('leaves a call unpriced where the rate of text would be far too low', () => {
    expect(cost(spoken('gpt-4o-audio-preview', 10, 0))).toBe(
      'No price is known for the audio input of gpt-4o-audio-preview.',
    );
    expect(cost(drawn('gemini-2.5-pro'))).toBe('No price is known for the image output of gemini-2.5-pro.');
  });

  it("follows the user's own price and multipliers", () => {
    expect(cost(spoken('gpt-audio'), { 'gpt-audio': { input: 1.25, output: 5 } })).toBeCloseTo(1.467 / 2, 9);
    const own = { input: 1, output: 2, multipliers: { output_audio: 10 } };
    expect(cost(spoken('my-audio'), { 'my-audio': own })).toBeCloseTo(0.1 + 0.001 + 0.01, 9);
  });
});

it.each([
  ['12-hour cache writes', cachedLong('gpt-6.3-astra'), 1.34],
  ["Vertex's global endpoint", onVertex('global', claude('claude-opus-5')), 0.525],
  ['Claude in a Vertex region', onVertex('us-east5', claude('claude-opus-5')), 0.5775],
  ['Gemini 4 in a Vertex region', onVertex('eu', gemini('gemini-4-neon')), 0.3465],
  ['Gemini 2.5 in a Vertex region', onVertex('eu', gemini('gemini-2.5-pro')), 0.135],
  [
    'a Vertex region before its surcharge',
    { ...onVertex('eu', gemini('gemini-3.5-flash')), timestamp: '2026-06-20' },
    0.159,
  ],
  ['GPT in a Bedrock region', onBedrock('us.openai.gpt-6.3-astra', gpt('gpt-6.3-astra')), 0.924],
  ['an older GPT in a Bedrock region', onBedrock('us.openai.gpt-5.5', gpt('gpt-5.5')), 0.583],
  ["Bedrock's prefix, which the reply lacks", onBedrock('us.anthropic.claude-opus-5', claude('claude-opus-5')), 0.5775],
  ["Bedrock's global prefix", onBedrock('global.anthropic.claude-opus-5', claude('claude-opus-5')), 0.525],
  ['standard', claude('claude-opus-4-6', { speed: 'standard', inference_geo: 'not_available' }), 0.525],
  ['fast', claude('claude-opus-4-6', { speed: 'fast', service_tier: 'standard' }), 3.15],
  ['fast in a region', claude('claude-opus-5-5', { speed: 'fast', inference_geo: 'us' }), 0.924],
  [
    'batch, with searches at full price',
    claude('claude-opus-5-5', { service_tier: 'batch', server_tool_use: { web_search_requests: 3 } }),
    0.24,
  ],
  ['flex', gpt('gpt-5.5', { service_tier: 'flex' }), 0.265],
  ['priority', gpt('gpt-5.5', { service_tier: 'priority' }), 1.325],
  [
    'priority, before the table recorded it',
    { ...gpt('gpt-5.5', { service_tier: 'priority' }), timestamp: '2026-06-01' },
    1.325,
  ],
  [
    'searches, and not pages',
    gpt('gpt-5.5', { output: [search('search'), search('open_page'), { type: 'file_search_call' }] }),
    0.5425,
  ],
  [
    'a regional host',
    { ...gpt('gpt-5.5'), request: { url: 'https://eu.api.openai.com/v1/responses', body: {} } },
    0.583,
  ],
  [
    'a stream',
    stream(
      { object: 'chat.completion.chunk', model: 'gpt-5.5', service_tier: 'flex', choices: [] },
      { choices: [], usage: { prompt_tokens: 1e5, completion_tokens: 1e3 } },
    ),
    0.265,
  ],
  ['flex on Vertex', gemini('gemini-3-flash-preview', { trafficType: 'ON_DEMAND_FLEX' }), 0.0265],
  ['grounding by the query', gemini('gemini-3-flash-preview', { serviceTier: 'standard' }, grounded), 0.081],
  ['grounding by the prompt, in a stream', stream(gemini('gemini-2.5-pro', {}, grounded).response), 0.17],
  ["a record's own tier", { ...gpt('gpt-5.5'), usage: { service_tier: 'batch' } }, 0.265],
  [
    "a provider's usage in a record",
    {
      ...claude('claude-opus-4-6'),
      usage: { input_tokens: 1e5, cache_read_input_tokens: 0, output_tokens: 1e3, speed: 'fast' },
    },
    3.15,
  ],
  [
    "a trial's tier",
    { calls: [1, 2].map(() => ({ request: {}, ...gpt('gpt-5.5') })), usage: { service_tier: 'batch' } },
    0.53,
  ],
  ["Codex's default model", gpt('gpt-6.3-astra'), 0.84],
  ['a new model on Bedrock', { ...claude('us.anthropic.claude-opus-5-6'), provider: 'aws' }, 0.462],
  ['a new model on Vertex', { ...claude('claude-opus-5-6'), provider: 'google' }, 0.42],
])('prices %s', (_, line, expected) => expect(cost(line)).toBe(expected));

it.each([
  [claude('claude-opus-5-5', { service_tier: 'priority' }), 'the "priority" tier of claude-opus-5-5'],
  [claude('claude-sonnet-5', { speed: 'fast' }), 'the "fast" tier'],
  [claude('claude-opus-5-5', { inference_geo: 'mars' }), 'the region "mars"'],
  [claude('claude-opus-5-5', { speed: 'constructor' }), 'the "constructor" tier'],
  [gpt('gpt-5.5', { service_tier: 'scale' }), 'the "scale" tier'],
  [{ ...gpt('gpt-5.6-sol', { service_tier: 'flex' }), timestamp: '2026-08-01' }, 'the "flex" tier'],
  [gemini('gemini-2.5-pro', { trafficType: 'PROVISIONED_THROUGHPUT' }), 'the "provisioned_throughput" tier'],
  [cachedLong('gpt-5.5'), 'the 12-hour cache writes of gpt-5.5'],
  [gemini('gemini-4-neon', { trafficType: 'ON_DEMAND_PRIORITY' }), 'the "priority" tier'],
  [gpt('gpt-6.9-nova'), 'No price is known for gpt-6.9-nova.'],
])('leaves a call unpriced, and says why: %#', (line, reason) => expect(cost(line)).toContain(reason));

it("takes the user's price for the standard rate", () => {
  const own = { input: 1, output: 0 };
  const searched = { server_tool_use: { web_search_requests: 1 } };
  expect(cost(gpt('gpt-5.5', { service_tier: 'priority' }), { 'gpt-5.5': own })).toBe(0.25);
  expect(cost(gpt('gpt-5.5', { service_tier: 'flex' }), { 'gpt-5.5': { ...own, multipliers: { flex: 3 } } })).toBe(0.3);
  expect(cost(gpt('mine', { service_tier: 'flex' }), { mine: own })).toContain('the "flex" tier of mine');
  expect(cost(claude('mine', searched), { mine: own })).toContain('the web searches of mine');
  expect(cost(claude('mine', searched), { mine: { ...own, web_search: 5 } })).toBe(0.105);
});

it('a tier multiplies the cost with and without the cache alike, and searches are added to both', () => {
  const count = fc.nat(300_000);
  fc.assert(
    fc.property(count, count, count, fc.nat(50), (plain, read, output_tokens, web_searches) => {
      const usage = { ...ZERO_USAGE, input_tokens: plain + read, cache_read_tokens: read, output_tokens };
      const call = { model: 'claude-opus-5', provider: null, timestamp: 0, usage, cost_usd: null };
      const standard = priceCall(call, {});
      const fast = priceCall({ ...call, billing: { service_tier: 'fast', web_searches } }, {});
      for (const key of ['cost_pico', 'uncached_cost_pico'] as const)
        expect(fast?.[key]).toBe(2n * (standard?.[key] ?? 0n) + BigInt(web_searches) * 10n ** 10n);
    }),
    { seed: 1 },
  );
});

describe('logs and traces', () => {
  const costsOf = async (...lines: object[]) =>
    (await readText(lines.map((line) => JSON.stringify(line)).join('\n'))).records.map((record) => cost(record));

  it("follow Claude Code's fast mode", async () => {
    const line = (speed: string) => ({
      type: 'assistant',
      sessionId: 's',
      uuid: speed,
      message: { id: speed, role: 'assistant', ...claude('claude-opus-4-6', { speed }).response },
    });
    expect(await costsOf(line('standard'), line('fast'))).toEqual([0.525, 3.15]);
  });

  it("follow a Codex thread's tier as it changes", async () => {
    const event = (payload: object) => ({ type: 'event_msg', payload });
    const turn = (service_tier: string | null, calls: number) => [
      event({ type: 'thread_settings_applied', thread_settings: { service_tier } }),
      event({
        type: 'token_count',
        info: { total_token_usage: { input_tokens: calls * 1e5, output_tokens: calls * 1e3 } },
      }),
    ];
    const context = { type: 'turn_context', payload: { model: 'gpt-5.5' } };
    expect(await costsOf(context, ...turn('priority', 1), ...turn(null, 2))).toEqual([1.325, 0.53]);
  });

  it.each([
    ['openai.response.service_tier', 'flex'],
    ['ai.response.providerMetadata', '{"openai":{"serviceTier":"flex"}}'],
    ['output.value', '{"service_tier":"flex"}'],
  ])("follow a span's %s", async (name, value) => {
    const attributes = Object.entries({
      'gen_ai.operation.name': 'chat',
      'gen_ai.request.model': 'gpt-5.5',
      'gen_ai.usage.input_tokens': '100000',
      'gen_ai.usage.output_tokens': '1000',
      [name]: value,
    }).map(([key, stringValue]) => ({ key, value: { stringValue } }));
    const span = {
      traceId: 'a'.repeat(32),
      spanId: 'b'.repeat(16),
      startTimeUnixNano: '1798000000000000000',
      attributes,
    };
    expect(await costsOf({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] })).toEqual([0.265]);
  });
});

describe('a price table', () => {
  const tableOf = (model: object) => [
    { id: 'p', name: 'P', api_pattern: 'x', models: [{ id: 'm', match: { equals: 'm' }, ...model }] },
  ];

  it("is taken in genai-prices' own form, which lacks the added models", async () => {
    const builtIn = await waitForUpdate();
    const read = readPriceTable(JSON.parse(JSON.stringify(builtIn)), 'data.json');
    expect(read.map(({ models }) => models.length)).toEqual(builtIn?.map(({ models }) => models.length));
    const makers = read.filter(({ id }) => ['anthropic', 'openai', 'google'].includes(id));
    expect(makers.flatMap(({ models }) => models).filter(({ id }) => ADDED_PRICES.has(id))).toEqual([]);
  });

  it('keeps every rate that the same table has when it is built in, those of media included', async () => {
    const builtIn = (await waitForUpdate()) ?? [];
    const ratesIn = (table) =>
      table
        .flatMap(({ models }) => models)
        .flatMap(({ prices }) => (Array.isArray(prices) ? prices : [{ prices }]))
        .map(({ prices }) => ratesOf(prices));
    const read = ratesIn(readPriceTable(JSON.parse(JSON.stringify(builtIn)), 'data.json'));
    expect(read.some(([{ media }]) => media.output_audio_tokens > 0)).toBe(true);
    expect(read).toEqual(ratesIn(builtIn));
  });

  it.each([
    [{ models: {} }, 'must be a list of providers'],
    [[], 'has no model'],
    [tableOf({ prices: { input_mtok: -1 } }), '[0].models[0].prices[0].prices.input_mtok'],
    [tableOf({ prices: {}, match: { regex: '(' } }), '[0].models[0].match'],
    [tableOf({ prices: [{ constraint: { start_time: 'noon', end_time: 'night' }, prices: {} }] }), 'data.json: p, m:'],
  ])('is refused with the place of its fault: %#', (json, place) =>
    expect(() => readPriceTable(json, 'data.json')).toThrow(place),
  );
});
