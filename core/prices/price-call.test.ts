import { calcPrice, waitForUpdate } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Billable, Usage } from '@/core/records/capture';
import { consistentUsage, USAGE_KEYS, ZERO_USAGE } from '@/core/records/usage';
import { toPico, toUsd } from './money';
import { priceCall } from './price-call';
import type { PriceOverride } from './price-override';

function usd(
  model: string | null,
  usage: Partial<Usage>,
  call: Partial<Billable> = {},
  overrides: Record<string, PriceOverride> = {},
) {
  const cost = priceCall(
    {
      model,
      provider: null,
      timestamp: Date.UTC(2026, 0),
      usage: { ...ZERO_USAGE, ...usage },
      cost_usd: null,
      ...call,
    },
    overrides,
  );
  return cost && toUsd(cost.cost_pico);
}

const prompt = { input_tokens: 100_000 };

it.each([
  ['openai/gpt-5-mini', null, 0.025],
  ['GPT-5-mini-2025-08-07', 'company-proxy', 0.025],
  ['models/gemini-2.5-pro', 'gemini', 0.125],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', null, 0.3],
  ['claude-sonnet-4-5@20250929', null, 0.3],
  ['anthropic/claude-sonnet-4.5', null, 0.3],
  ['never-heard-of', 'openai', null],
  ['constructor', null, null],
  ['whisper-large-v3', 'groq', null],
])('prices %s from %s', (model, provider, expected) => {
  expect(usd(model, prompt, { provider }, { other: { input: 1, output: 1 } })).toBe(expected);
});

it('keeps the two kinds of cache write apart', () => {
  const written = { ...prompt, cache_write_tokens: 100_000 };
  expect(usd('claude-haiku-4-5', written)).toBe(0.125);
  expect(usd('claude-haiku-4-5', { ...written, cache_write_1h_tokens: 100_000 })).toBe(0.2);
});

it('lets cached tokens take a call into the long-context tier, for all of its tokens', () => {
  expect(usd('gemini-2.5-pro', { input_tokens: 200_000 })).toBe(0.25);
  expect(usd('gemini-2.5-pro', { input_tokens: 300_000, cache_read_tokens: 200_000, output_tokens: 1000 })).toBe(0.315);
});

it("uses the price of the call's date", () => {
  expect([Date.UTC(2025, 4), Date.UTC(2025, 7)].map((timestamp) => usd('o3', prompt, { timestamp }))).toEqual([1, 0.2]);
});

it('prefers an override, also for a dated or a requested name', () => {
  const overrides = { 'gpt-5': { input: 10, output: 0, cache_read: 1 } };
  expect(
    usd('gpt-5-2025-08-07', { ...prompt, cache_read_tokens: 50_000, cache_write_tokens: 10_000 }, {}, overrides),
  ).toBe(0.55);
  expect(usd('served-as', prompt, { request: { model: 'gpt-5' } }, overrides)).toBe(1);
  expect(usd('gpt-5-mini', prompt, {}, overrides)).toBe(0.025);
});

it('falls back on the requested model only where the reply names none', () => {
  const request = { model: 'gpt-5-mini' };
  expect([usd(null, prompt, { request }), usd('never-heard-of', prompt, { request })]).toEqual([0.025, null]);
});

it('prefers a reported cost, and has none without usage', () => {
  expect([
    usd('gpt-5', prompt, { cost_usd: 0 }),
    usd(null, {}, { cost_usd: 0.1, usage: null }),
    usd('gpt-5', {}, { usage: null }),
  ]).toEqual([0, 0.1, null]);
});

it("prices an advisor's tokens at the advisor's rates", () => {
  const inner_calls = [{ model: 'claude-opus-4-5', usage: { ...ZERO_USAGE, ...prompt } }];
  expect(usd('claude-haiku-4-5', { input_tokens: 200_000 }, { inner_calls })).toBe(0.6);
});

it('gives the cost with a cold cache beside the real one', () => {
  const usage = { ...ZERO_USAGE, ...prompt, cache_read_tokens: 100_000 };
  expect(priceCall({ model: 'gpt-5', provider: null, timestamp: 0, usage, cost_usd: null }, {})).toEqual({
    cost_pico: toPico(0.0125),
    uncached_cost_pico: toPico(0.125),
  });
});

it('adds money exactly', () => {
  expect(toUsd(toPico(0.1) + toPico(0.2))).toBe(0.3);
});

it('agrees with genai-prices on any model, date and counts', async () => {
  const models = ((await waitForUpdate()) ?? []).flatMap((provider) =>
    provider.models.map(({ id, prices }) => ({ id, providerId: provider.id, dated: Array.isArray(prices) })),
  );
  const model = fc.oneof(fc.constantFrom(...models), fc.constantFrom(...models.filter(({ dated }) => dated)));
  const counts = fc.record(Object.fromEntries(USAGE_KEYS.map((key) => [key, fc.nat(600_000)]))) as fc.Arbitrary<Usage>;
  const date = fc.date({ min: new Date('2024-01-01'), max: new Date('2027-06-01'), noInvalidDate: true });
  fc.assert(
    fc.property(model, counts, date, ({ id, providerId }, drawn, timestamp) => {
      const usage = consistentUsage(drawn);
      const { reasoning_tokens, ...rest } = usage;
      const theirs = calcPrice({ ...rest, output_reasoning_tokens: reasoning_tokens }, id, { providerId, timestamp });
      fc.pre(theirs?.model_price.input_mtok !== undefined);
      expect(usd(id, usage, { provider: providerId, timestamp: timestamp.getTime() })).toBeCloseTo(
        theirs?.total_price ?? -1,
        9,
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
});
