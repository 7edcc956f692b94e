import type { Provider } from '@pydantic/genai-prices';
import { jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import type { PriceOverride } from '@/core/prices/price-override';
import { instant } from './column-types';

/** Prices set in the dashboard. Those in skillgauge.yaml come before them. */
export const prices = pgTable('prices', {
  model: text().primaryKey(),
  price: jsonb().$type<PriceOverride>().notNull(),
  updated_by: text().notNull(),
  updated_at: instant().notNull().defaultNow(),
});

/** The price table that `prices update` last brought in. It has one row at most. */
export const priceTables = pgTable('price_tables', {
  updated_at: instant().primaryKey(),
  updated_by: text().notNull(),
  /** A URL or a file's name. */
  source: text().notNull(),
  providers: jsonb().$type<Provider[]>().notNull(),
});
