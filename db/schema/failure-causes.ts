import { boolean, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import type { Cause } from '@/core/failures/cause';

/** The words behind `captures.cause_id`. Counts and costs are not kept here, so that they cannot go out of date. */
export const failureCauses = pgTable('failure_causes', {
  /** Derived from every other column but `example`. */
  id: uuid().primaryKey(),
  team: text().notNull(),
  kind: text().$type<Cause['kind']>().notNull(),
  tool: text(),
  error: text(),
  assertion: text(),
  skill: text(),
  example: text(),
  category: text().$type<Cause['category']>(),
  routine: boolean().notNull().default(false),
});
