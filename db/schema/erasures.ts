import { pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** What was deleted for good, so that no spool or file brings it back. */
export const tombstones = pgTable('tombstones', {
  /** A capture's id, or a hash of a label: see `core/erasure/tombstones.ts`. */
  key: uuid().primaryKey(),
  deleted_at: instant().notNull(),
});

/** Blocks that have lost a user, and go unless a sweep finds another. Counting users would slow every import. */
export const looseBlocks = pgTable(
  'loose_blocks',
  {
    team: text().notNull(),
    hash: uuid().notNull(),
    /** New each time that it loses a user, which voids what a sweep under way has found out about it. */
    mark: uuid().notNull().defaultRandom(),
  },
  (table) => [primaryKey({ columns: [table.team, table.hash] })],
);
