import { boolean, doublePrecision, integer, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

export const teams = pgTable('teams', {
  name: text().primaryKey(),
  /** False for a team that keeps usage only. */
  keep_content: boolean().notNull().default(true),
  /** Content older than this is dropped. Null keeps it for ever. */
  retention_days: integer(),
  /** Captures up to this time have lost their content to retention. */
  expired_until: instant(),
  /** Something of its has been deleted or has expired, so its writers must mind `tombstones` and `loose_blocks`. */
  erases: boolean().notNull().default(false),
  /** Set anew whenever it loses content, and cleared by the sweep that began after that. */
  sweep_due: uuid(),
  /** What its daily review may spend. Null, as at first, for no daily review. */
  review_budget_usd: doublePrecision(),
  /** Null for the default model. */
  review_model: text(),
  review_due_at: instant(),
  created_at: instant().notNull().defaultNow(),
});
