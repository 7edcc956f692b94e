import { sql } from 'drizzle-orm';
import { index, integer, pgTable, text, unique, uuid } from 'drizzle-orm/pg-core';
import type { AlertKind, Delivery } from '@/core/alerts/alert';
import { instant } from './column-types';

/** Also the webhook's outbox. */
export const alerts = pgTable(
  'alerts',
  {
    id: uuid().primaryKey().defaultRandom(),
    team: text().notNull(),
    kind: text().$type<AlertKind>().notNull(),
    /** What it is about. Being unique is what raises it once, however many workers notice. */
    subject: text().notNull(),
    title: text().notNull(),
    text: text().notNull(),
    path: text().notNull(),
    created_at: instant().notNull().defaultNow(),
    closed_at: instant(),
    delivery: text().$type<Delivery>().notNull(),
    attempts: integer().notNull().default(0),
    next_attempt_at: instant().notNull().defaultNow(),
    delivery_error: text(),
  },
  (table) => [
    unique().on(table.team, table.kind, table.subject),
    index('alerts_time').on(table.created_at),
    index('alerts_due').on(table.next_attempt_at).where(sql`${table.delivery} = 'pending'`),
  ],
);

export type AlertRow = typeof alerts.$inferSelect;
