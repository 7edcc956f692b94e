import { sql } from 'drizzle-orm';
import { bigint, index, numeric, pgTable, text, unique } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** Sums of `captures` by quarter of an hour, the grain at which every time zone's day begins. */
export const costRollups = pgTable(
  'cost_rollups',
  {
    bucket: instant().notNull(),
    team: text().notNull(),
    model: text(),
    project: text(),
    user: text(),
    origin: text().notNull(),
    captures: bigint({ mode: 'number' }).notNull(),
    input_tokens: bigint({ mode: 'number' }).notNull(),
    cache_read_tokens: bigint({ mode: 'number' }).notNull(),
    cache_write_tokens: bigint({ mode: 'number' }).notNull(),
    output_tokens: bigint({ mode: 'number' }).notNull(),
    reasoning_tokens: bigint({ mode: 'number' }).notNull(),
    cost_pico: numeric().notNull(),
    priced: bigint({ mode: 'number' }).notNull(),
    unpriced: bigint({ mode: 'number' }).notNull(),
    estimated: bigint({ mode: 'number' }).notNull(),
  },
  (table) => [
    unique('cost_rollups_key')
      .on(table.bucket, table.team, table.model, table.project, table.user, table.origin)
      .nullsNotDistinct(),
    index('cost_rollups_unpriced').on(table.model).where(sql`${table.unpriced} > 0`),
  ],
);
