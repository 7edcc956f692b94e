import { boolean, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import type { Membership } from '@/core/access/person';
import { instant } from './column-types';
import { users } from './users';

/** Invitations and password resets that are still open. Using or revoking one deletes it. */
export const accountLinks = pgTable('account_links', {
  id: uuid().primaryKey().defaultRandom(),
  hash: text().notNull().unique(),
  purpose: text({ enum: ['invitation', 'reset'] }).notNull(),
  email: text().notNull(),
  /** What an invitation grants. */
  admin: boolean().notNull().default(false),
  teams: jsonb().$type<Membership[]>().notNull().default([]),
  /** Null for the command line. */
  created_by: text().references(() => users.id, { onDelete: 'cascade' }),
  created_at: instant().notNull().defaultNow(),
  expires_at: instant().notNull(),
});

export type AccountLink = typeof accountLinks.$inferSelect;
