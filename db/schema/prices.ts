import { jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import type { PriceOverride } from '@/core/pricing/price-override';
import { instant } from './column-types';

/** Prices set in the dashboard. Those in skillgauge.yaml come before them. */
export const prices = pgTable('prices', {
  model: text().primaryKey(),
  price: jsonb().$type<PriceOverride>().notNull(),
  updated_by: text().notNull(),
  updated_at: instant().notNull().defaultNow(),
});
