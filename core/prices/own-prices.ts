import { formatUsd } from '@/core/format/money';
import type { PriceOverride } from './price-override';

export interface NamedPrice {
  model: string;
  price: PriceOverride;
  /** A price from the `workspace` is in skillgauge.yaml, and can only be changed there. */
  source: 'workspace' | 'settings';
}

export interface OwnPrice extends NamedPrice {
  /** Other prices under the same name, which are not in use. */
  overridden?: NamedPrice[];
}

/** Names that differ only in letter case are one model. */
export const modelKey = (model: string): string => model.trim().toLowerCase();

/** One price a model, by name. Where several name the same model, the last is in force. */
export function pricesInForce(prices: NamedPrice[]): OwnPrice[] {
  const byModel = new Map<string, OwnPrice>();
  for (const price of prices) {
    const earlier = byModel.get(modelKey(price.model));
    if (!earlier) byModel.set(modelKey(price.model), price);
    else {
      const { overridden = [], ...last } = earlier;
      byModel.set(modelKey(price.model), { ...price, overridden: [...overridden, last] });
    }
  }
  return [...byModel].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, price]) => price);
}

export function describeOverridden({ model, price, source }: NamedPrice): string {
  const place = source === 'workspace' ? 'in skillgauge.yaml' : 'from Settings';
  return `It replaces the price of "${model}" ${place} (${formatUsd(price.input)} in, ${formatUsd(price.output)} out).`;
}
