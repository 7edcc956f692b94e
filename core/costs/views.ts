import type { CostGroup, CostRow, CostTotal } from '@/core/captures/views';
import type { Span } from './periods';

export const GROUP_NAMES: Record<CostGroup, string> = {
  team: 'team',
  model: 'model',
  day: 'day',
  project: 'project',
  user: 'user',
  origin: 'origin',
  skill: 'skill',
  server: 'MCP server',
  traffic: 'traffic',
};

/** `previous_usd` is null for days, where there is no previous period, and where all of it was unpriced. */
export type ComparedRow = CostRow & { previous_usd: number | null };

export interface CostSummary {
  total: CostTotal;
  previous: (Span & { total: CostTotal }) | null;
  /** `saved_usd` is net of what cache writes cost extra, so it can be negative. */
  cache: { hit_rate: number | null; saved_usd: number | null };
  failing: CostTotal;
  real: CostTotal;
  benchmark: CostTotal;
  /** One list for each grouping that was asked for. */
  tables: ComparedRow[][];
}

export interface SessionCost {
  team: string;
  session: string;
  /** Null for a benchmark's trial, and where content is not kept. */
  title: string | null;
  captures: number;
  unpriced: number;
  cost_usd: number;
  started_at: string;
  /** Why the whole session cost what it did, in up to three sentences. Null past the first 20 sessions of a list. */
  why: string | null;
}

export interface WhatIf {
  model: string;
  /** Of the captures that have tokens and a cost, which the next three figures cover. */
  captures: number;
  actual_usd: number;
  cost_usd: number;
  /** With nothing read from or written to a cache. */
  uncached_usd: number;
  /** The captures that have no cost to compare with, and what they would cost. */
  unpriced: { captures: number; cost_usd: number };
  /** The tiers, regions and searches of these captures that the model has no price for, and is priced without. */
  left_out: string[];
}

/** In percent. Null where either side is unknown, or there was nothing before. */
export function changePct(usd: number | null, previous: number | null | undefined): number | null {
  return usd === null || !previous ? null : (usd / previous - 1) * 100;
}
