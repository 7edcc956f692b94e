import { boolean, doublePrecision, index, jsonb, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import type { ComparisonOutcome, ConfirmationStop, FreshTrial } from '@/core/comparisons/comparison';
import type { Side } from '@/core/runs/sides';
import { instant } from './column-types';
import { runs } from './runs';

/** A comparison is worked out from its runs' trials. This holds what they cannot give, and an outcome for histories. */
export const comparisons = pgTable(
  'comparisons',
  {
    candidate_id: uuid()
      .notNull()
      .references(() => runs.id, { onDelete: 'cascade' }),
    baseline_id: uuid()
      .notNull()
      .references(() => runs.id, { onDelete: 'cascade' }),

    outcome: jsonb().$type<ComparisonOutcome>(),
    /** The state of the runs and of `fresh` that `outcome` was made from. */
    outcome_key: text(),

    fresh: jsonb().$type<FreshTrial[]>().notNull().default([]),
    /** A digest of the two specs that `fresh` ran under. Scoring a run by new assertions makes those trials void. */
    fresh_key: text(),
    /** The run of the batch that is under way, whose trials are not yet in `fresh`. */
    batch: jsonb().$type<{ side: Side; run_id: string }>(),
    spent_usd: doublePrecision(),
    stop: jsonb().$type<ConfirmationStop>(),
    /** The workers have been asked to confirm its flips. */
    queued: boolean().notNull().default(false),
    /** How far the workers may take `spent_usd`. Without it they get what is left under the candidate's cap. */
    max_cost_usd: doublePrecision(),
    /** The process that is confirming, for as long as `heartbeat_at` is fresh. */
    executor: uuid(),
    heartbeat_at: instant(),
  },
  (table) => [primaryKey({ columns: [table.candidate_id, table.baseline_id] }), index().on(table.baseline_id)],
);

export type ComparisonRow = typeof comparisons.$inferSelect;
