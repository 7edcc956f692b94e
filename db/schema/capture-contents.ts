import { sql } from 'drizzle-orm';
import { index, integer, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { DAY_MS } from '@/core/time/time';
import { bytea, tsvector } from './column-types';

/** Everything of a capture that people or models wrote. A team that keeps usage only has no rows here. */
export const captureContents = pgTable(
  'capture_contents',
  {
    capture_id: uuid().primaryKey(),
    /** The capture's UTC day since 1970, and its team: the search index has both, to leave out other matches. */
    day: integer().notNull(),
    team_name: text().notNull(),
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
    search: tsvector().notNull(),
  },
  (table) => [
    index('capture_contents_search').using(
      'gin',
      table.search,
      sql`(array[${table.day}])`,
      sql`(array[${table.team_name}])`,
    ),
  ],
);

export type ContentRow = typeof captureContents.$inferSelect;

export function dayNumber(time: Date): number {
  return Math.floor(+time / DAY_MS);
}
