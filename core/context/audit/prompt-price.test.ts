import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { toUsd } from '@/core/prices/money';
import { priceCall } from '@/core/prices/price-call';
import { ZERO_USAGE } from '@/core/records/usage';
import { dividePrompt, LONG_PROMPT_TOKENS, promptCost, promptPrice, stretchCost } from './prompt-price';

it('prices the stretches of a prompt so that they add up to its bill, in any tier', () => {
  const count = fc.integer({ min: 0, max: 150_000 });
  fc.assert(
    fc.property(count, count, count, count, fc.nat(100), (read, brief, hour, plain, percent) => {
      const all = read + brief + hour + plain + 1;
      const usage = {
        input_tokens: all,
        cache_read_tokens: read,
        cache_write_tokens: brief + hour,
        cache_write_1h_tokens: hour,
        output_tokens: 0,
      };
      const [call] = readCapture({
        request: {},
        response: {},
        model: 'claude-sonnet-4-5',
        timestamp: '2026-01-05T00:00:00Z',
        usage,
      }).exchanges;
      const price = (call && promptPrice(call, {})) ?? [];
      const cut = (all * percent) / 100;
      const billed = call && priceCall(call, {})?.cost_pico;
      expect(stretchCost(price, 0, cut) + stretchCost(price, cut, all - cut)).toBeCloseTo(toUsd(billed ?? -1n), 4);
    }),
    { seed: 1 },
  );
});

it('divides a bill into what a warm cache and a shorter history would each have saved, and the rest', () => {
  const count = fc.integer({ min: 0, max: 200_000 });
  const billed = (read, written) => ({
    model: 'claude-sonnet-4-5',
    provider: 'anthropic',
    timestamp: Date.UTC(2026, 0, 5),
    cost_usd: null,
    usage: { ...ZERO_USAGE, input_tokens: read + written, cache_read_tokens: read, cache_write_tokens: written },
  });
  const usd = (read, written) => toUsd(priceCall(billed(read, written), {}).cost_pico);
  fc.assert(
    fc.property(count, count, fc.integer({ min: 1, max: 50_000 }), (read, missed, fresh) => {
      const { long_usd, rest } = dividePrompt(promptPrice(billed(read, missed + fresh), {}), missed);
      expect(long_usd + promptCost(rest)).toBeCloseTo(usd(read + missed, fresh), 8);
      expect(promptCost(rest)).toBeCloseTo(usd(Math.min(read + missed, LONG_PROMPT_TOKENS - fresh), fresh), 8);
    }),
    { seed: 2 },
  );
});
