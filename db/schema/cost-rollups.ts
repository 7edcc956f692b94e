import { sql } from 'drizzle-orm';
import { bigint, boolean, index, numeric, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { bytea, instant } from './column-types';

/** Sums of `captures` by quarter of an hour, the grain at which every time zone's day begins. */
export const costRollups = pgTable(
  'cost_rollups',
  {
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
    failing: boolean().notNull(),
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
  },
  (table) => [
    primaryKey({ columns: [table.bucket, table.key] }),
    index('cost_rollups_unpriced').on(table.model).where(sql`${table.unpriced} > 0`),
  ],
);
