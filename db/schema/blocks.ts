import { pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { bytea } from './column-types';

/** A message, system prompt or tool list that a team's agents send again and again, stored once and compressed. */
export const blocks = pgTable(
  'blocks',
  { hash: uuid().notNull(), team: text().notNull(), body: bytea().notNull() },
  (table) => [primaryKey({ columns: [table.hash, table.team] })],
);
