import type { Exchange } from '@/core/capture/capture';
import type { ModelClient } from '@/core/models/model-call';
import { toUsd } from '@/core/pricing/money';
import { RunStop } from './run-stop';
import { addSpend, capUsed, describeCapReached, NOTHING_SPENT, type Spend } from './spend';

export interface MeterOptions {
  max_cost_usd: number | null;
  /** By an earlier attempt at the same work. */
  spent?: Spend;
  tokens_per_dollar?: number;
  /** In 10⁻¹² dollars; null if the call has no price. */
  price(exchange: Exchange): bigint | null;
}

export interface SpendingMeter {
  /** The client with the cap checked before each call, and each call's cost counted after it. */
  metered(client: ModelClient): ModelClient;
  spent(): Spend;
  /** What the other runs and workers under the same cap have spent. */
  setSpentElsewhere(spend: Spend): void;
  /** Why a call has been refused, if one has. */
  refusal(): RunStop | null;
}

/** A call's cost is known only afterwards, so calls go one at a time near the cap, which is passed by about one call. */
export function createSpendingMeter(options: MeterOptions): SpendingMeter {
  const { max_cost_usd: cap, tokens_per_dollar, price } = options;
  const waiting: Array<() => void> = [];
  let spent = addSpend(NOTHING_SPENT, options.spent ?? NOTHING_SPENT);
  let elsewhere: Spend = NOTHING_SPENT;
  let dearest: number | null = null;
  let inFlight = 0;
  let refusal: RunStop | null = null;

  const total = (): Spend => addSpend(spent, elsewhere);
  const used = (): number => capUsed(total(), tokens_per_dollar);
  const mustWait = (): boolean =>
    cap !== null && inFlight > 0 && (dearest === null || used() + inFlight * dearest >= cap);

  function count(exchange: Exchange): void {
    const { usage, cost_usd } = exchange;
    if (usage === null && cost_usd === null) return;
    const cost = price(exchange);
    const call: Spend =
      cost === null
        ? { spent_usd: null, unpriced_tokens: (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0) }
        : { spent_usd: toUsd(cost), unpriced_tokens: 0 };
    spent = addSpend(spent, call);
    dearest = Math.max(dearest ?? 0, capUsed(call, tokens_per_dollar));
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
          return answer;
        } finally {
          inFlight--;
          for (const wake of waiting.splice(0)) wake();
        }
      },
    }),
    spent: () => spent,
    setSpentElsewhere: (spend) => {
      elsewhere = spend;
    },
    refusal: () => refusal,
  };
}
