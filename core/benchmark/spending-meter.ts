import type { Exchange } from '@/core/capture/capture';
import { formatUsd } from '@/core/format/money';
import type { ModelClient } from '@/core/models/model-call';
import { toPico, toUsd } from '@/core/pricing/money';
import { RunStop } from './run-stop';

export interface MeterOptions {
  max_cost_usd: number | null;
  /** From an earlier attempt at the same run. */
  spent_usd: number | null;
  /** In 10⁻¹² dollars; null if the call has no price. */
  price(exchange: Exchange): bigint | null;
}

export interface SpendingMeter {
  /** The client with the cap checked before each call, and each call's cost counted after it. */
  metered(client: ModelClient): ModelClient;
  /** Null until a call has been priced. */
  spentUsd(): number | null;
  /** What the other runs under the same cap have spent. */
  setSpentElsewhere(usd: number): void;
  /** Why a call has been refused, if one has. */
  refusal(): RunStop | null;
}

/** A call's cost is known only afterwards, so calls go one at a time near the cap, which is passed by about one call. */
export function createSpendingMeter({ max_cost_usd, spent_usd, price }: MeterOptions): SpendingMeter {
  const cap = max_cost_usd === null ? null : toPico(max_cost_usd);
  const waiting: Array<() => void> = [];
  let spent = spent_usd === null ? null : toPico(spent_usd);
  let elsewhere = 0n;
  let dearest: bigint | null = null;
  let inFlight = 0n;
  let refusal: RunStop | null = null;

  const total = (): bigint => (spent ?? 0n) + elsewhere;
  const mustWait = (): boolean =>
    cap !== null && inFlight > 0n && (dearest === null || total() + inFlight * dearest >= cap);

  function count(exchange: Exchange, model: string): void {
    if (exchange.usage === null && exchange.cost_usd === null) return;
    const cost = price(exchange);
    if (cost !== null) {
      spent = (spent ?? 0n) + cost;
      if (dearest === null || cost > dearest) dearest = cost;
    } else if (cap !== null) {
      const remedy = `Add "${exchange.model ?? model}" under "prices" in skillgauge.yaml.`;
      refusal ??= new RunStop('budget', `The spending cap cannot be kept, because ${model} has no price. ${remedy}`);
    }
  }

  return {
    metered: (client) => ({
      model: client.model,
      async call(call, signal) {
        while (mustWait()) await new Promise<void>((resolve) => waiting.push(resolve));
        if (cap !== null && total() >= cap) {
          refusal ??= new RunStop('budget', `The spending cap of ${formatUsd(max_cost_usd)} was reached.`);
        }
        if (refusal) throw refusal;
        inFlight++;
        try {
          const answer = await client.call(call, signal);
          count(answer.exchange, client.model);
          return answer;
        } finally {
          inFlight--;
          for (const wake of waiting.splice(0)) wake();
        }
      },
    }),
    spentUsd: () => (spent === null ? null : toUsd(spent)),
    setSpentElsewhere: (usd) => {
      elsewhere = toPico(usd);
    },
    refusal: () => refusal,
  };
}
