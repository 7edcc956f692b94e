import { sql } from 'drizzle-orm';
import { bigint, boolean, index, integer, numeric, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { bytea, instant } from './column-types';

const sums = {
  bucket: instant().notNull(),
  /** A hash of the labels, which together can be too long for an index. */
  key: bytea().notNull(),
  team: text().notNull(),
  model: text(),
  project: text(),
  user: text(),
  origin: text().notNull(),
  skill: text(),
  server: text(),
  traffic: text().notNull(),
  /** A capture whose failure is routine counts under `routine`, and not under `failing`. */
  failing: boolean().notNull(),
  routine: boolean().notNull().default(false),
  captures: bigint({ mode: 'number' }).notNull(),
  input_tokens: bigint({ mode: 'number' }).notNull(),
  cache_read_tokens: bigint({ mode: 'number' }).notNull(),
  cache_write_tokens: bigint({ mode: 'number' }).notNull(),
  output_tokens: bigint({ mode: 'number' }).notNull(),
  reasoning_tokens: bigint({ mode: 'number' }).notNull(),
  cost_pico: numeric().notNull(),
  saved_pico: numeric().notNull(),
  priced: bigint({ mode: 'number' }).notNull(),
  unpriced: bigint({ mode: 'number' }).notNull(),
  estimated: bigint({ mode: 'number' }).notNull(),
};

/** Sums of `captures` by every label and by quarter of an hour, the grain at which every time zone's day begins. */
export const costRollups = pgTable('cost_rollups', sums, (table) => [
  primaryKey({ columns: [table.bucket, table.key] }),
  index('cost_rollups_team').on(table.team, table.bucket),
  index('cost_rollups_model').on(table.model, table.bucket),
  index('cost_rollups_user').on(table.user, table.bucket).where(sql`${table.user} is not null`),
]);

/** The same sums over longer times and fewer labels, the others being null: see `services/captures/rollups/rollup-layers.ts`. */
export const costTotals = pgTable('cost_totals', { layer: integer().notNull(), ...sums, origin: text() }, (table) => [
  primaryKey({ columns: [table.layer, table.bucket, table.key] }),
]);
