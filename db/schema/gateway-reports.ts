import { bigint, pgTable, text } from 'drizzle-orm/pg-core';
import type { SpoolState } from '@/core/system/gateway-report';
import { instant } from './column-types';

/** One row for each gateway process that has lost calls or could not store them. */
export const gatewayReports = pgTable('gateway_reports', {
  id: text().primaryKey(),
  /** The team of the key that reports for it, which alone may do so again. */
  sender: text().notNull(),
  host: text(),
  not_captured: bigint({ mode: 'number' }).notNull(),
  /** How many of those an admin has seen and dismissed. */
  dismissed: bigint({ mode: 'number' }).notNull().default(0),
  lost_at: instant(),
  waiting: bigint({ mode: 'number' }).notNull().default(0),
  state: text().$type<SpoolState>().notNull().default('ok'),
  problem: text(),
  reported_at: instant().notNull().defaultNow(),
});
