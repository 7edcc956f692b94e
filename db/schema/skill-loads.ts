import { index, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** A capture of real traffic that loaded a skill, which need not be in the library. */
export const skillLoads = pgTable(
  'skill_loads',
  {
    capture_id: uuid().notNull(),
    timestamp: instant().notNull(),
    team: text().notNull(),
    skill: text().notNull(),
    /** The user's request. Null where the capture has none, or its team keeps no content. */
    prompt: text(),
  },
  (table) => [
    primaryKey({ columns: [table.capture_id, table.skill] }),
    index('skill_loads_skill').on(table.skill, table.timestamp, table.team),
  ],
);
