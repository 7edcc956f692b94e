import { boolean, doublePrecision, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import type { Candidate } from '@/core/routing/routing';
import type { MeterReading } from '@/core/runs/spending-meter';
import { benchmarks } from './benchmarks';
import { instant } from './column-types';

export interface CheckProgress {
  answers: [text: string, route: string | null][];
  answered_for: string;
  spent: MeterReading;
}

/** What a benchmark's last routing check learned from the outside. The rest is quick to work out again. */
export const routingChecks = pgTable('routing_checks', {
  benchmark_id: uuid()
    .primaryKey()
    .references(() => benchmarks.id),
  /** As its connectors listed them. */
  tools: jsonb().$type<Candidate[]>().notNull().default([]),
  /** The model's choice by prompt. It holds while the model and the listing still hash to `answered_for`. */
  answers: jsonb().$type<[text: string, route: string | null][]>().notNull().default([]),
  answered_for: text(),
  queued: boolean().notNull().default(false),
  /** Whether the queued check is to ask the model too. */
  queued_confirm: boolean().notNull().default(false),
  /** The queued check's spending cap, in place of the benchmark's. */
  max_cost_usd: doublePrecision(),
  /** What the model has answered the queued check so far, by which a worker that takes it over goes on. */
  progress: jsonb().$type<CheckProgress>(),
  /** Why the last check on a worker failed. */
  problem: text(),
  checked_at: instant(),
});

export type RoutingCheckRow = typeof routingChecks.$inferSelect;
