// The index of `capture_contents.search`. It is written once for some hundreds of captures, at a fifth of the cost of a
// GIN index, which takes each word of each capture by itself.
import { sql } from 'drizzle-orm';
import { bigint, boolean, index, integer, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { bytea, instant } from './column-types';

/** Captures of one team that are indexed together. Every capture that has content is in one, whose times span its own. */
export const searchSegments = pgTable(
  'search_segments',
  {
    id: bigint({ mode: 'number' }).primaryKey().generatedByDefaultAsIdentity(),
    earliest: instant().notNull(),
    latest: instant().notNull(),
    size: integer().notNull(),
    /** Until it is, a search tests each of its captures, and some of them may have been deleted. */
    indexed: boolean().notNull().default(false),
    team: text().notNull(),
    capture_ids: uuid().array().notNull(),
  },
  (table) => [
    index('search_segments_time').on(table.team, table.latest),
    index('search_segments_waiting').on(table.team, table.id).where(sql`not ${table.indexed}`),
  ],
);

/** The words of an indexed segment, in order, a range of them a row: see `core/search/postings.ts`. */
export const searchWords = pgTable(
  'search_words',
  {
    segment: bigint({ mode: 'number' }).notNull(),
    first_word: bytea().notNull(),
    last_word: bytea().notNull(),
    postings: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.segment, table.last_word, table.first_word] })],
);
