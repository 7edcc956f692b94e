import { pgTable, text, uuid } from 'drizzle-orm/pg-core';
import type { Role } from '@/core/access/actor';
import { instant } from './column-types';
import { teams } from './teams';
import { users } from './users';

export const apiKeys = pgTable('api_keys', {
  id: uuid().primaryKey().defaultRandom(),
  hash: text().notNull().unique(),
  /** The key's first characters, by which people tell it from their others. */
  prefix: text().notNull(),
  name: text(),
  team: text()
    .notNull()
    .references(() => teams.name),
  role: text().$type<Role>().notNull(),
  created_by: text(),
  /** The person who made it, and so has seen it. Null for the command line's. */
  maker_id: text().references(() => users.id, { onDelete: 'set null' }),
  /** The person whose captures it labels, and with whose account it ends. */
  person_id: text().references(() => users.id, { onDelete: 'cascade' }),
  created_at: instant().notNull().defaultNow(),
  last_used_at: instant(),
});
