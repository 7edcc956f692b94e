import { sql } from 'drizzle-orm';
import { boolean, index, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import type { SkillEventKind } from '@/core/skills/loads';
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
    /** The agent read the file with its shell, as it also does before it edits one. */
    by_reading: boolean().notNull().default(false),
    /** The capture that has the text which was loaded: this one or the next. */
    text_capture_id: uuid(),
    /** That text has yet to be compared with the library's versions. */
    unmatched: boolean().notNull().default(false),
    version_id: uuid(),
  },
  (table) => [
    primaryKey({ columns: [table.capture_id, table.skill] }),
    index('skill_loads_skill').on(table.skill, table.timestamp, table.team),
    index('skill_loads_unmatched').on(table.team, table.skill).where(sql`${table.unmatched}`),
    index('skill_loads_version').on(table.version_id, table.timestamp).where(sql`${table.version_id} is not null`),
  ],
);

/** What a capture tells of a load that another capture of its session may have made. It holds no content. */
export const skillEvents = pgTable(
  'skill_events',
  {
    capture_id: uuid().notNull(),
    /** A hash of the skill's text, so that a text which many captures have is read once. */
    text_hash: uuid(),
    skill: text().notNull(),
    kind: text().$type<SkillEventKind>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.capture_id, table.skill, table.kind] })],
);
