import { bigint, pgTable, primaryKey, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/**
 * Each key in `captures.parent`, so that a reply which is stored late finds the requests that followed it, and that of
 * each `brief` event, so that a sub-agent finds the reply that started it.
 */
export const turnLinks = pgTable(
  'turn_links',
  { key: bigint({ mode: 'bigint' }).notNull(), timestamp: instant().notNull(), capture_id: uuid().notNull() },
  (table) => [primaryKey({ columns: [table.key, table.timestamp, table.capture_id] })],
);
