import { bigint, boolean, doublePrecision, index, integer, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import type { TrialComparison } from '@/core/comparisons/comparison';
import type {
  Edit,
  Effect,
  EvidenceCapture,
  Flag,
  Objective,
  ProposalOrigin,
  ProposalStatus,
  Stage,
} from '@/core/proposals/proposal';
import { instant } from './column-types';
import { runs } from './runs';
import { skillVersions } from './skills';
import { teams } from './teams';

export const proposals = pgTable(
  'proposals',
  {
    id: uuid().primaryKey().defaultRandom(),
    team: text()
      .notNull()
      .references(() => teams.name),
    skill: text().notNull(),
    /** Its spec is what the candidate is tested on. */
    run_id: uuid()
      .notNull()
      .references(() => runs.id),
    base_version: integer().notNull(),
    base_version_id: uuid()
      .notNull()
      .references(() => skillVersions.id),
    /** Null until there are edits that passed the checks. */
    candidate_version_id: uuid().references(() => skillVersions.id),
    origin: text().$type<ProposalOrigin>().notNull(),
    parent_id: uuid(),
    objective: text().$type<Objective>().notNull(),
    model: text().notNull(),
    proposer_model: text().notNull(),

    rationale: text().notNull().default(''),
    edits: jsonb().$type<Edit[]>().notNull().default([]),
    evidence: jsonb().$type<EvidenceCapture[]>().notNull().default([]),
    flags: jsonb().$type<Flag[]>().notNull().default([]),
    held_out: boolean().notNull().default(false),
    effect: jsonb().$type<Effect>(),
    comparison: jsonb().$type<TrialComparison>(),
    max_cost_usd: doublePrecision(),
    spent_usd: doublePrecision(),
    /** Of the calls that have no price, which count against the cap by tokens. */
    unpriced_tokens: bigint({ mode: 'number' }).notNull().default(0),
    spent_tokens: bigint({ mode: 'number' }),

    status: text().$type<ProposalStatus>().notNull().default('preparing'),
    reason: text(),
    stage: text().$type<Stage>().default('queued'),
    /** The candidate's latest run, whose trials tell the stage's progress. */
    stage_run_id: uuid(),
    /** The workers prepare it, and take it up again if one dies. */
    for_workers: boolean().notNull().default(false),
    executor: uuid(),
    /** Fresh while a process is preparing it, and null while it waits for one. */
    heartbeat_at: instant(),

    created_by: text().notNull(),
    created_at: instant().notNull().defaultNow(),
    decided_by: text(),
    decided_at: instant(),
    approved_version: integer(),
    written_path: text(),
    branch: text(),
    commit: text(),
  },
  (table) => [
    index('proposals_time').on(table.created_at, table.id),
    index('proposals_status').on(table.status, table.team, table.skill),
  ],
);

export type ProposalRow = typeof proposals.$inferSelect;
