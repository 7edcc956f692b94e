import { index, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { bytea, tsvector } from './column-types';

/** Everything of a capture that people or models wrote. A team that keeps usage only has no rows here. */
export const captureContents = pgTable(
  'capture_contents',
  {
    capture_id: uuid().primaryKey(),
    preview: text().notNull(),
    failure: text(),
    /** The blocks that fill the gaps in `body`, in order. */
    block_hashes: uuid().array().notNull(),
    /** The record's JSON less its blocks, compressed. */
    body: bytea().notNull(),
    search: tsvector().notNull(),
  },
  (table) => [index('capture_contents_search').using('gin', table.search)],
);

export type ContentRow = typeof captureContents.$inferSelect;
