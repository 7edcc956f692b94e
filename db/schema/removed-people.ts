import { pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** Those whose account an admin removed. Single sign-on makes them no new one until they are invited again. */
export const removedPeople = pgTable('removed_people', {
  email: text().primaryKey(),
  /** Their id at the identity provider, which a change of address leaves as it is. */
  subject: text(),
  removed_at: instant().notNull().defaultNow(),
});
