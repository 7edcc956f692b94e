import { and, desc, eq, isNotNull, isNull, lte, ne, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { CostFilters } from '@/core/captures/filters';
import type { Weights } from '@/core/context/audit/thin-sessions';
import { asUuid } from '@/core/digest';
import { toUsd } from '@/core/prices/money';
import { isLog } from '@/core/records/record';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { labelsOf } from '@/services/captures/rollups/rollup-layers';
import { rollupRows } from '@/services/captures/rollups/rollup-rows';
import type { Bounds } from '@/services/time-range';
import { rollupConditions } from './conditions';

const { id, team, timestamp, session, project, model, origin, revision, cost_pico } = captures;
const COLUMNS = { id, team, timestamp, session, project, model, origin, revision, cost_pico };
/** The stored size of a capture's content, which Postgres can tell without reading it. */
const STORED_BYTES = sql<number>`pg_column_size(${captureContents.body}) + pg_column_size(${captureContents.block_hashes})`;

export interface Picked extends Pick<CaptureRow, keyof typeof COLUMNS>, Weights {
  agent: string;
  bytes: number | null;
  outside_sample: boolean;
}

/** One team's traffic in a stretch of time. */
export interface TeamShare {
  /** The fraction of its captures that is read. */
  share: number;
  /** The fraction of the audit's budget that reading them takes. */
  load: number;
  spent_usd: number;
}

/** What one audit reads at most, over all teams. */
export interface Budget {
  captures: number;
  tokens: number;
}

const FEWEST_A_TEAM = 40;

export const IS_TRAFFIC: SQL | undefined = and(ne(captures.origin, 'benchmark'), isNull(captures.run_id));

export const IS_FAILED_TRIAL: SQL | undefined = and(isNotNull(captures.run_id), isNotNull(captures.failure_kind));

/** The share of each team's traffic that the budget covers. What small teams leave of it goes to the large ones. */
export async function sampleShares(
  actor: Actor,
  filters: Partial<CostFilters>,
  bounds: Bounds,
  budget: Budget,
): Promise<Map<string, TeamShare>> {
  const rows = rollupRows(bounds, labelsOf(filters), rollupConditions(actor, { ...filters, traffic: 'real' }));
  const teams = await db().execute<{ team: string; count: number; tokens: number; pico: string }>(sql`
    select team, sum(captures)::float8 as count, sum(input_tokens)::float8 as tokens, coalesce(sum(cost_pico), 0)::text as pico
    from ${rows} group by team`);
  const loads = teams
    .map(({ team, count, tokens, pico }) => ({
      team,
      spent_usd: toUsd(BigInt(pico)),
      count,
      load: Math.max(count / budget.captures, tokens / budget.tokens),
    }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => a.load - b.load);
  let left = 1;
  return new Map(
    loads.map(({ team, count, load, spent_usd }, index) => {
      const granted = Math.min(load, left / (loads.length - index));
      left -= granted;
      return [team, { share: Math.min(Math.max(granted / load, FEWEST_A_TEAM / count), 1), load: granted, spent_usd }];
    }),
  );
}

/** The newest captures that still have their content, oldest first and with no weight yet. */
export async function pickCaptures(where: SQL | undefined, limit: number): Promise<Picked[]> {
  const rows = await db()
    .select({ ...COLUMNS, bytes: STORED_BYTES })
    .from(captures)
    .innerJoin(captureContents, eq(captureContents.capture_id, captures.id))
    .where(where)
    .orderBy(desc(captures.timestamp))
    .limit(limit);
  return rows.reverse().map((row) => ({
    ...row,
    agent: `${row.project} ${row.model}`,
    bytes: isLog(row.origin) && row.origin !== 'otlp' ? null : row.bytes,
    weight: 0,
    recent: 0,
    outside_sample: false,
  }));
}

/**
 * The highest id in a sample of `share` of all captures. Ids are hashes, so those up to it are a uniform sample, which
 * is the same each time and can be read from an index.
 */
export function lastIdOf(share: number): string {
  const top = Math.min(Math.floor(share * 2 ** 48), 2 ** 48 - 1).toString(16);
  return asUuid(top.padStart(12, '0').padEnd(32, 'f'));
}

export function inSample(share: number): SQL | undefined {
  return share >= 1 ? undefined : lte(captures.id, lastIdOf(share));
}
