import { jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import type { ServerTools } from '@/core/connectors/audit/audit';
import { instant } from './column-types';

/** What a connector said when it was last audited, so that a page never has to start one. */
export const connectorChecks = pgTable('connector_checks', {
  /** A hash of its name and endpoint: one that has been changed counts as never checked. */
  fingerprint: text().primaryKey(),
  /** The last list that it gave, which outlasts a failed check. */
  listing: jsonb().$type<ServerTools>(),
  problem: text(),
  checked_at: instant().notNull(),
});
