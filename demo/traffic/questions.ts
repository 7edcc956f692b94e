import type { Random } from '@/demo/random';
import { MONTHS } from '@/demo/shop/data/dates';
import { orders } from '@/demo/shop/data/orders';
import { CATEGORIES, products } from '@/demo/shop/data/products';
import { returns } from '@/demo/shop/data/returns';
import { shipments } from '@/demo/shop/data/shipments';
import { WAREHOUSES } from '@/demo/shop/data/stock';

const VALUES: Record<string, string[]> = {
  sku: products.map(({ sku }) => sku),
  category: CATEGORIES,
  warehouse: WAREHOUSES.map((name) => name.replace(/^./, (first) => first.toUpperCase())),
  order: orders.map(({ id }) => id),
  returned_order: returns.map(({ order_id }) => order_id),
  rma: returns.map(({ id }) => id),
  parcel: shipments.map(({ tracking_number }) => tracking_number),
  month: MONTHS,
};

const TYPO_RATE = 0.04;

/** Fills in a script's `{placeholders}` from the shop's data. Now and then a digit is typed twice, as people do. */
export function askQuestions(script: string[], random: Random): string[] {
  return script.map((question) =>
    question.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
      const value = random.pick(VALUES[name] ?? [placeholder]);
      return random.fraction() < TYPO_RATE ? value.replace(/\d$/, '$&$&') : value;
    }),
  );
}
