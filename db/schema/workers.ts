import { pgTable, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** The workers that take runs. One is up while its `heartbeat_at` is fresh. */
export const workers = pgTable('workers', {
  id: uuid().primaryKey(),
  heartbeat_at: instant().notNull().defaultNow(),
});
