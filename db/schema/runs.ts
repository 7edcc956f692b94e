import { sql } from 'drizzle-orm';
import {
  bigint,
  boolean,
  doublePrecision,
  index,
  integer,
  json,
  jsonb,
  pgTable,
  text,
  unique,
  uuid,
} from 'drizzle-orm/pg-core';
import type { Load } from '@/core/connectors/connector';
import type {
  PlannedPrompt,
  RunOrigin,
  RunPurpose,
  RunSkill,
  RunSpec,
  RunStatus,
  RunSummary,
  StopReason,
} from '@/core/runs/run';
import { benchmarks } from './benchmarks';
import { instant } from './column-types';
import { teams } from './teams';

/** The defaults describe an imported run, which the capture store creates from a team, a name and a project. */
export const runs = pgTable(
  'runs',
  {
    id: uuid().primaryKey().defaultRandom(),
    team: text()
      .notNull()
      .references(() => teams.name),
    /** What a capture's `run` key refers to. */
    name: text().notNull(),
    project: text(),
    benchmark_id: uuid().references(() => benchmarks.id),
    origin: text().$type<RunOrigin>().notNull().default('imported'),
    purpose: text().$type<RunPurpose>().notNull().default('benchmark'),
    group_id: uuid(),
    variant: text(),
    model: text(),
    agent: text(),
    /** Set by the first process to work on the run. One that has another version may not go on with it. */
    agent_version: text(),
    skills: jsonb().$type<RunSkill[]>().notNull().default([]),
    connector_loads: jsonb().$type<Record<string, Load>>().notNull().default({}),
    /** `json`, since `jsonb` would reorder the keys of mocked results and refuse a NUL in a prompt. */
    spec: json().$type<RunSpec>(),
    /** A hash of what its trials have in common, by which a later baseline finds it. */
    pins: text(),
    /** The run whose replies its trials are given, for as long as their requests are the same. */
    replay_of: uuid(),
    plan: jsonb().$type<PlannedPrompt[]>().notNull().default([]),
    /** For a benchmark that was made of captures: those that its spec may quote. */
    source_ids: uuid().array(),
    planned_trials: integer(),
    pass_score: doublePrecision().notNull().default(80),
    min_pass_rate: doublePrecision().notNull().default(1),
    max_cost_usd: doublePrecision(),
    spent_usd: doublePrecision(),
    /** Of the calls that have no price, which count against the cap by tokens. */
    unpriced_tokens: bigint({ mode: 'number' }).notNull().default(0),

    status: text().$type<RunStatus>().notNull().default('complete'),
    stop_reason: text().$type<StopReason>(),
    stop_message: text(),
    /** The workers execute it, and take it up again if one dies. Any other run lives and dies with its process. */
    for_workers: boolean().notNull().default(false),
    /** New whenever a command or a flow of jobs starts on the run. Whoever has an earlier one may change it no more. */
    executor: uuid(),
    /** Renewed by every process that is at work on it. */
    heartbeat_at: instant(),
    /** When each worker that is at work on it last said so, by the worker's id. */
    workers: jsonb().$type<Record<string, string>>().notNull().default({}),
    /** The trials that its jobs are to run, as indexes into the plan. The first `trials_taken` are in their batches. */
    trial_order: integer().array(),
    trials_taken: integer().notNull().default(0),
    /** When a batch of its trials last ended. */
    progress_at: instant(),
    /** For a candidate: the kinds of call that it was refused, as a skill that nobody has reviewed. */
    refused_calls: jsonb().$type<string[]>().notNull().default([]),
    cancel_requested: boolean().notNull().default(false),
    /** Whether newly failing prompts get fresh trials once it has finished. */
    confirm_flips: boolean().notNull().default(false),

    /** Goes up whenever one of its captures is written or repriced. `summary` is current while the two agree. */
    revision: integer().notNull().default(0),
    summary_revision: integer().notNull().default(-1),
    summary: jsonb().$type<RunSummary>(),
    /** The run or git ref that it was started against, as given. With one, no other baseline stands in. */
    against: text(),
    baseline_id: uuid(),
    verdict: text(),
    /** A person took its results as the new level, so later runs are compared with it although it regressed. */
    accepted: boolean().notNull().default(false),

    started_by: text(),
    created_at: instant().notNull().defaultNow(),
    finished_at: instant(),
  },
  (table) => [
    unique().on(table.team, table.name),
    index('runs_time').on(table.created_at, table.id),
    index('runs_benchmark').on(table.benchmark_id, table.created_at),
    index('runs_regressed')
      .on(table.benchmark_id, table.created_at)
      .where(sql`${table.verdict} in ('regressed', 'cost_regression')`),
    index('runs_group').on(table.group_id),
    index('runs_active')
      .on(table.heartbeat_at)
      .where(sql`${table.status} in ('queued', 'running') or ${table.executor} is not null`),
  ],
);
