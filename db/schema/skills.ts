import { boolean, integer, jsonb, pgTable, primaryKey, text, unique, uuid } from 'drizzle-orm/pg-core';
import { bytea, instant } from './column-types';
import { teams } from './teams';

export const skills = pgTable(
  'skills',
  {
    id: uuid().primaryKey().defaultRandom(),
    team: text()
      .notNull()
      .references(() => teams.name),
    name: text().notNull(),
    /** The version last seen on disk or approved. Null while only old versions or candidates are stored. */
    current_version: integer(),
    /** Its SKILL.md: relative to the workspace if inside it. Null for a skill that only came from elsewhere. */
    path: text(),
    /** It is out of the library, and kept for the runs and proposals that refer to it. */
    removed: boolean().notNull().default(false),
    created_at: instant().notNull().defaultNow(),
  },
  (table) => [unique().on(table.team, table.name)],
);

export const skillVersions = pgTable(
  'skill_versions',
  {
    id: uuid().primaryKey().defaultRandom(),
    skill_id: uuid()
      .notNull()
      .references(() => skills.id),
    /** Null for a candidate. */
    version: integer(),
    hash: text().notNull(),
    /**
     * The hash that reading it from disk gives. It differs from `hash` only for a version that was stored without file
     * modes and has learnt them since, and is null until then.
     */
    hash_with_modes: text(),
    description: text().notNull(),
    /** Each file's content is in `skill_files`, under its hash. */
    files: jsonb().$type<{ path: string; hash: string; executable?: boolean }[]>().notNull(),
    /** The commit that it was imported or installed from. */
    source: text(),
    /** This machine's files or repository have held it, which they have not for one that was only sent or proposed. */
    from_disk: boolean().notNull().default(false),
    /** It was recovered from captures, so it has the text of SKILL.md alone, and goes when their content does. */
    seen_in_traffic: boolean().notNull().default(false),
    created_by: text().notNull(),
    created_at: instant().notNull().defaultNow(),
  },
  (table) => [unique().on(table.skill_id, table.hash_with_modes), unique().on(table.skill_id, table.version)],
);

/** Most edits touch SKILL.md alone, so versions share their other files. */
export const skillFiles = pgTable(
  'skill_files',
  {
    skill_id: uuid()
      .notNull()
      .references(() => skills.id),
    hash: text().notNull(),
    content: bytea().notNull(),
  },
  (table) => [primaryKey({ columns: [table.skill_id, table.hash] })],
);
