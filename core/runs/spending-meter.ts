import type { ModelClient } from '@/core/models/model-call';
import { toUsd } from '@/core/prices/money';
import type { Exchange } from '@/core/records/capture';
import { RunStop } from './run-stop';
import { addSpend, capUsed, describeCapReached, NOTHING_SPENT, type Spend } from './spend';

export interface MeterReading extends Spend {
  /** Of all calls, priced or not. Null until one has reported its usage. */
  spent_tokens: number | null;
}

export interface MeterOptions {
  max_cost_usd: number | null;
  /** By an earlier attempt at the same work. */
  spent?: MeterReading;
  tokens_per_dollar?: number;
  /** In 10⁻¹² dollars; null if any of the calls has no price. */
  price(exchanges: Exchange[]): bigint | null;
  /** Awaited after each call, before its answer is used. */
  onSpend?(spent: MeterReading): Promise<unknown>;
}

export interface SpendingMeter extends Pick<MeterOptions, 'price'> {
  /** The client with the cap checked before each call, and each call's cost counted after it. */
  metered(client: ModelClient): ModelClient;
  spent(): MeterReading;
  /** How many dollars of the cap are still free; infinite without a cap. */
  left(): number;
  /** What the other runs and workers under the same cap have spent. */
  setSpentElsewhere(spend: Spend): void;
  /** Keeps this much of the cap back for later work, in place of what was kept back before. */
  reserve(usd: number): void;
  /** Why a call has been refused, if one has. */
  refusal(): RunStop | null;
}

/** A call's cost is known only afterwards, so calls go one at a time near the cap, which is passed by about one call. */
export function createSpendingMeter(options: MeterOptions): SpendingMeter {
  const { max_cost_usd, tokens_per_dollar, price } = options;
  let cap = max_cost_usd;
  let spent_tokens = options.spent?.spent_tokens ?? null;
  const waiting: Array<() => void> = [];
  let spent = addSpend(NOTHING_SPENT, options.spent ?? NOTHING_SPENT);
  let elsewhere: Spend = NOTHING_SPENT;
  let costliest: number | null = null;
  let inFlight = 0;
  let refusal: RunStop | null = null;

  const total = (): Spend => addSpend(spent, elsewhere);
  const used = (): number => capUsed(total(), tokens_per_dollar);
  const mustWait = (): boolean =>
    cap !== null && inFlight > 0 && (costliest === null || used() + inFlight * costliest >= cap);

  function count(exchange: Exchange): void {
    const { usage, cost_usd } = exchange;
    if (usage === null && cost_usd === null) return;
    const cost = price([exchange]);
    const tokens = usage ? usage.input_tokens + usage.output_tokens : 0;
    if (usage) spent_tokens = (spent_tokens ?? 0) + tokens;
    const call: Spend =
      cost === null ? { spent_usd: null, unpriced_tokens: tokens } : { spent_usd: toUsd(cost), unpriced_tokens: 0 };
    spent = addSpend(spent, call);
    costliest = Math.max(costliest ?? 0, capUsed(call, tokens_per_dollar));
  }

  return {
    metered: (client) => ({
      model: client.model,
      async call(call, signal) {
        while (mustWait()) await new Promise<void>((resolve) => waiting.push(resolve));
        if (cap !== null && used() >= cap) {
          refusal ??= new RunStop('budget', describeCapReached(cap, total(), tokens_per_dollar));
        }
        if (refusal) throw refusal;
        inFlight++;
        try {
          const answer = await client.call(call, signal);
          count(answer.exchange);
          await options.onSpend?.({ ...spent, spent_tokens });
          return answer;
        } finally {
          inFlight--;
          for (const wake of waiting.splice(0)) wake();
        }
      },
    }),
    price,
    spent: () => ({ ...spent, spent_tokens }),
    left: () => (cap ?? Infinity) - used(),
    reserve(usd) {
      cap = max_cost_usd === null ? null : max_cost_usd - usd;
      refusal = null;
    },
    setSpentElsewhere: (spend) => {
      elsewhere = spend;
    },
    refusal: () => refusal,
  };
}
