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
export interface TrafficSums {
  captures: number;
  tokens: number;
  spent_usd: number;
}

export const IS_TRAFFIC: SQL | undefined = and(ne(captures.origin, 'benchmark'), isNull(captures.run_id));

export const IS_FAILED_TRIAL: SQL | undefined = and(isNotNull(captures.run_id), isNotNull(captures.failure_kind));

/** The real traffic of each team that has any. */
export async function sumTraffic(
  actor: Actor,
  filters: Partial<CostFilters>,
  bounds: Bounds,
): Promise<Map<string, TrafficSums>> {
  const rows = rollupRows(bounds, labelsOf(filters), rollupConditions(actor, { ...filters, traffic: 'real' }));
  const teams = await db().execute<{ team: string; captures: number; tokens: number; pico: string }>(sql`
    select team, sum(captures)::float8 as captures, sum(input_tokens)::float8 as tokens, sum(cost_pico)::text as pico
    from ${rows} group by team having sum(captures) > 0`);
  return new Map(teams.map(({ team, pico, ...sums }) => [team, { ...sums, spent_usd: toUsd(BigInt(pico)) }]));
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
