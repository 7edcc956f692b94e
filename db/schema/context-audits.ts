import { boolean, integer, jsonb, pgTable, text, unique, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** What an audit's captures added up to, by which it is seen whether they have changed since, and by how much. */
export interface AuditBasis {
  /** A hash of the sums of all of them, and one of those that did not come through the gateway. */
  digest: string;
  imported_digest: string;
  captures: number;
  imported: number;
  cost_pico: number;
  /** The start of the 30 days by which savings go. */
  recent_from: number;
}

/**
 * The last context audit of a team's traffic, or of a part of it. It quotes prompts and has their prices, so a team's
 * rows are deleted whenever it loses content or is repriced. The JSON is kept as text, which is only ever read whole.
 */
export const contextAudits = pgTable(
  'context_audits',
  {
    /** An audit is saved only into the row that was there when it began, so none outlives a deletion. */
    id: uuid().primaryKey().defaultRandom(),
    /** When a worker is to make it again. Null if nobody wants that. */
    due_at: instant(),
    /** When the last attempt began, or else when the row was made. */
    started_at: instant().notNull().defaultNow(),
    audited_at: instant(),
    took_ms: integer().notNull().default(0),
    failed: boolean().notNull().default(false),
    team: text().notNull(),
    /** An `AuditScope`, and its hash. */
    scope: text().notNull(),
    key: text().notNull(),
    basis: jsonb().$type<AuditBasis>(),
    /** A `TeamAudit` and its `Timeline`. Null until the first audit ends. */
    audit: text(),
    timeline: text(),
  },
  (table) => [unique('context_audits_scope').on(table.team, table.key)],
);
