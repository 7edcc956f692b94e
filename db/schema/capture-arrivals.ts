import { sql } from 'drizzle-orm';
import { customType, index, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

const xid8 = customType<{ data: string }>({ dataType: () => 'xid8' });

/**
 * What the last few minutes' transactions stored, for the live tail. A capture's own time is when its call began,
 * which says nothing of when it arrives. One row a batch costs the writer far less than an index on `captures`.
 */
export const captureArrivals = pgTable(
  'capture_arrivals',
  {
    transaction: xid8().notNull().default(sql`pg_current_xact_id()`),
    stored_at: instant().notNull().default(sql`clock_timestamp()`),
    team: text().notNull(),
    ids: uuid().array().notNull(),
  },
  (table) => [index('capture_arrivals_time').on(table.stored_at)],
);
