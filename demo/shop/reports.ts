import type { JsonObject } from '@/core/json';
import { requireKnown } from './api-error';
import { MONTHS } from './data/dates';
import { orders } from './data/orders';
import { acceptParameters } from './records';

type Order = (typeof orders)[number];

const REPORTS: Record<string, (placed: Order[]) => JsonObject> = {
  revenue_by_month: (placed) => ({
    revenue_eur: Math.round(sold(placed).reduce((sum, order) => sum + order.total_eur, 0)),
    orders: sold(placed).length,
  }),
  best_seller_by_month: (placed) => {
    const units = new Map<string, number>();
    for (const { name, quantity } of sold(placed).flatMap((order) => order.lines)) {
      units.set(name, (units.get(name) ?? 0) + quantity);
    }
    const [product, units_sold] = [...units].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
    return { product, units_sold };
  },
  cancellations_by_month: (placed) => ({ cancelled: placed.length - sold(placed).length, placed: placed.length }),
};

function sold(placed: Order[]): Order[] {
  return placed.filter(({ status }) => status !== 'cancelled');
}

export function runReport(query: URLSearchParams): JsonObject {
  acceptParameters(query, ['query', 'month']);
  const name = query.get('query') ?? '';
  const month = query.get('month') ?? '';
  requireKnown('query', name, Object.keys(REPORTS));
  requireKnown('month', month, MONTHS);
  return { month, ...REPORTS[name]?.(orders.filter(({ placed_on }) => placed_on.startsWith(month))) };
}
