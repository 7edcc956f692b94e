import { jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { bytea, tsvector } from './column-types';

/** Everything of a capture that people or models wrote. A team that keeps usage only has no rows here. */
export const captureContents = pgTable('capture_contents', {
  capture_id: uuid().primaryKey(),
  preview: text().notNull(),
  failure: text(),
  /** The start of each of the capture's `events`' texts. */
  event_texts: jsonb().$type<string[]>(),
  /** At the index of each `declined` event, the command that was refused, such as `git push`. */
  declined_commands: jsonb().$type<(string | null)[]>(),
  /** The blocks that fill the gaps in `body`, in order. */
  block_hashes: uuid().array().notNull(),
  /** The record's JSON less its blocks, compressed. */
  body: bytea().notNull(),
  /** The words that find it. Code that changes or deletes them must call `unindexCaptures`. */
  search: tsvector().notNull(),
});

export type ContentRow = typeof captureContents.$inferSelect;
