import type { SQL } from 'drizzle-orm';
import { sql } from 'drizzle-orm';
import { bigint, boolean, doublePrecision, index, integer, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import type { ParentLink } from '@/core/captures/parent-link';
import type { Billable, Failure } from '@/core/records/capture';
import type { CaptureEvent } from '@/core/records/events';
import type { Origin } from '@/core/records/record';
import { instant } from './column-types';

/** Few models charge more for a prompt that is no longer than this. */
export const SHORT_PROMPT_TOKENS = 128_000;

/** The captures of which the rollups say too little to price them on another model. */
export const IS_IRREGULAR: SQL = sql.raw(
  `(billed_calls is not null or (cost_pico is null) <> (input_tokens is null) or input_tokens > ${SHORT_PROMPT_TOKENS} or cache_write_1h_tokens > 0)`,
);

export const IS_LONG: SQL = sql.raw(`input_tokens > ${SHORT_PROMPT_TOKENS}`);

/** One narrow row a capture. Its content is kept apart, in `capture_contents`. Money is in 10⁻¹² US dollars. */
export const captures = pgTable(
  'captures',
  {
    /** Derived from the team and the record, so that the primary key is the duplicate check. */
    id: uuid().primaryKey(),
    timestamp: instant().notNull(),
    input_tokens: bigint({ mode: 'number' }),
    cache_read_tokens: bigint({ mode: 'number' }),
    cache_write_tokens: bigint({ mode: 'number' }),
    cache_write_1h_tokens: bigint({ mode: 'number' }),
    output_tokens: bigint({ mode: 'number' }),
    reasoning_tokens: bigint({ mode: 'number' }),
    cost_pico: bigint({ mode: 'bigint' }),
    uncached_cost_pico: bigint({ mode: 'bigint' }),
    tool_score: doublePrecision().notNull(),
    score_factor: doublePrecision().notNull(),
    duration_ms: doublePrecision(),
    ttft_ms: doublePrecision(),
    /** How long after the reply its tool results came back. */
    tool_wait_ms: doublePrecision(),
    revision: doublePrecision(),
    /** A hash of the provider's reply id. */
    response_key: bigint({ mode: 'bigint' }),
    /** Hashes by which the conversation's next request finds this one: see `core/captures/turn-keys.ts`. */
    turn_key: bigint({ mode: 'bigint' }),
    history_key: bigint({ mode: 'bigint' }),
    status: integer().notNull(),
    tool_call_count: integer().notNull(),
    usage_estimated: boolean().notNull(),
    /** A log or a trace tells of a call that was answered, but gives no counts that can be read, nor text to go by. */
    usage_unknown: boolean().notNull().default(false),
    partial: boolean().notNull(),
    cut: boolean().notNull(),
    /** From a log, a trace or a poll: the call that it tells of may be stored already. */
    indirect: boolean().notNull(),
    /** Its tool calls have no results yet. */
    awaiting_results: boolean().notNull(),
    /** The capture whose request carries those results. */
    answer_id: uuid(),
    /** The id that the same call has in another origin, so that it counts once. */
    duplicate_id: uuid(),
    run_id: uuid(),
    /** Its failure group, in `failure_causes`. */
    cause_id: uuid(),
    team: text().notNull(),
    origin: text().$type<Origin>().notNull(),
    source_id: text(),
    project: text(),
    user: text(),
    session: text().notNull(),
    provider: text(),
    model: text(),
    /** Kept where the reply names another model, or none. */
    requested_model: text(),
    /** What its cost counts towards: see `core/costs/cost-keys.ts`. */
    active_skill: text(),
    mcp_server: text(),
    failure_kind: text().$type<Failure['kind']>(),
    /** Its failure is ordinary work, such as a red test, which pages and counts set aside. Never true of a trial. */
    routine: boolean().notNull().default(false),
    /** What repricing needs where the columns do not tell it: a trial's calls, a tier, or a reported cost. */
    billed_calls: jsonb().$type<Billable[]>(),
    /** How it finds the call before it in its conversation, and the one that it has found. */
    parent: jsonb().$type<ParentLink>(),
    parent_id: uuid(),
    /** The sub-agent that made the call, in real traffic. */
    agent: text(),
    /** What it tells of its session's turns and signals. */
    events: jsonb().$type<CaptureEvent[]>(),
    /** Hashes of the programs that its shell commands run, by which a later call is seen to fix a failed one. */
    programs: jsonb().$type<string[]>(),
    /** It shows no `active_skill`, or no `mcp_server`, of its own, so the analysis of its session sets that. */
    carries_skill: boolean().notNull().default(false),
    carries_server: boolean().notNull().default(false),
  },
  (table) => [
    index('captures_time').on(table.timestamp, table.id),
    index('captures_team').on(table.team, table.timestamp, table.id),
    index('captures_model').on(table.model, table.timestamp),
    index('captures_project').on(table.project, table.timestamp).where(sql`${table.project} is not null`),
    index('captures_user').on(table.user, table.timestamp).where(sql`${table.user} is not null`),
    index('captures_failing').on(table.timestamp, table.id).where(sql`${table.failure_kind} is not null`),
    index('captures_cause')
      .on(table.cause_id, table.timestamp, table.cost_pico, table.team, table.routine, table.session, table.user)
      .where(sql`${table.cause_id} is not null`),
    index('captures_irregular').on(table.timestamp).where(IS_IRREGULAR),
    index('captures_long').on(table.team, table.timestamp).where(IS_LONG),
    index('captures_session').on(table.session, table.timestamp),
    index('captures_run').on(table.run_id).where(sql`${table.run_id} is not null`),
    index('captures_response').on(table.response_key, table.indirect).where(sql`${table.response_key} is not null`),
    index('captures_indirect').on(table.team, table.timestamp).where(sql`${table.indirect}`),
    index('captures_turn').on(table.turn_key, table.timestamp).where(sql`${table.turn_key} is not null`),
  ],
);

export type CaptureRow = typeof captures.$inferSelect;
