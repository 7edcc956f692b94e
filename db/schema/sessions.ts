// Sessions, turns and signals are worked out from `captures` by `services/captures/analysis`, for real traffic alone.
// They hold no content: a text is found by its capture and its index in that capture's `event_texts`.
import { sql } from 'drizzle-orm';
import {
  bigint,
  boolean,
  doublePrecision,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  uuid,
} from 'drizzle-orm/pg-core';
import type { Origin } from '@/core/records/record';
import type { Ending, SignalCounts, SignalKind } from '@/core/sessions/session';
import { instant } from './column-types';

const totals = {
  started_at: instant().notNull(),
  ended_at: instant().notNull(),
  input_tokens: bigint({ mode: 'number' }).notNull(),
  output_tokens: bigint({ mode: 'number' }).notNull(),
  /** Over the priced calls; null if there is none. */
  cost_pico: bigint({ mode: 'bigint' }),
  calls: integer().notNull(),
  unpriced: integer().notNull(),
  failures: integer().notNull(),
  team: text().notNull(),
  session: text().notNull(),
  skills: jsonb().$type<string[]>().notNull(),
};

export const sessions = pgTable(
  'sessions',
  {
    ...totals,
    turns: integer().notNull(),
    /** The event that names it: the client's title, or else the first message. */
    title_capture_id: uuid().notNull(),
    title_event: integer(),
    origin: text().$type<Origin>().notNull(),
    user: text(),
    project: text(),
    signals: jsonb().$type<SignalCounts>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.session, table.team] }),
    index('sessions_time').on(table.ended_at),
    index('sessions_team').on(table.team, table.ended_at),
    index('sessions_cost').on(table.cost_pico),
  ],
);

export const turns = pgTable(
  'turns',
  {
    ...totals,
    /** Derived from the place of its message, so that it stays the same as the session grows. */
    id: uuid().notNull(),
    /** From 1. */
    number: integer().notNull(),
    /** The capture whose event `prompt_event` is the person's message, or else the turn's first. */
    capture_id: uuid().notNull(),
    prompt_event: integer(),
    /** Since the end of the turn before. */
    idle_ms: doublePrecision(),
    ending: text().$type<Ending>().notNull(),
    /** Its calls, its sub-agents' included, in order of time. */
    capture_ids: uuid().array().notNull(),
  },
  (table) => [primaryKey({ columns: [table.session, table.team, table.number] })],
);

export const signals = pgTable(
  'signals',
  {
    timestamp: instant().notNull(),
    turn_id: uuid().notNull(),
    capture_id: uuid().notNull(),
    /** For `stuck`, the failure group. */
    cause_id: uuid(),
    tokens: bigint({ mode: 'number' }),
    cost_pico: bigint({ mode: 'bigint' }),
    /** The turn's number. */
    turn: integer().notNull(),
    event: integer(),
    times: integer(),
    kind: text().$type<SignalKind>().notNull(),
    team: text().notNull(),
    session: text().notNull(),
    user: text(),
    project: text(),
    model: text(),
    skill: text(),
    tool: text(),
  },
  (table) => [
    index('signals_session').on(table.session, table.team),
    index('signals_kind').on(table.kind, table.timestamp),
    index('signals_skill').on(table.skill, table.timestamp).where(sql`${table.skill} is not null`),
  ],
);

/** Sessions whose captures have changed since they were last analysed. */
export const staleSessions = pgTable(
  'stale_sessions',
  {
    since: instant().notNull().defaultNow(),
    /** An earlier version stored its captures, so their content has to be read again first. */
    reread: boolean().notNull().default(false),
    team: text().notNull(),
    session: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.team, table.reread, table.session] })],
);

export type SessionRow = typeof sessions.$inferSelect;
export type TurnRow = typeof turns.$inferSelect;
export type SignalRow = typeof signals.$inferSelect;
