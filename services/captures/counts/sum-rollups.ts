import { type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { Facet, Group } from '@/core/captures/counts';
import type { CostFilters } from '@/core/captures/filters';
import type { Point } from '@/core/captures/histogram';
import { db } from '@/db/client';
import { type Filters, rollupConditions } from '@/services/captures/query/conditions';
import { labelsOf, layersWith } from '@/services/captures/rollups/rollup-layers';
import { rollupRows } from '@/services/captures/rollups/rollup-rows';
import type { Bounds } from '@/services/time-range';

const COUNTS = sql.raw(
  `sum(captures)::float8 as captures, coalesce(sum(captures) filter (where failing or routine), 0)::float8 as failing,
  coalesce(sum(captures) filter (where routine), 0)::float8 as routine`,
);

const forRollups = (filters: Filters): CostFilters => ({ ...filters, skill: filters.active_skill });

/** Whether the precomputed totals can answer for these filters and this facet, so that no captures need be read. */
export function rollupsCover(filters: Filters, facet: Facet = 'team'): boolean {
  const { q, session, run, skill, usage, cause } = filters;
  return (
    !(q?.trim() || session || run || skill || usage || cause) && layersWith([...detailsOf(filters), facet]).length > 0
  );
}

export function detailsOf(filters: Filters): string[] {
  return labelsOf(forRollups(filters));
}

async function sumBy<Row>(key: SQL, rows: SQL): Promise<Row[]> {
  const found = await db().execute(
    sql`select ${key}, ${COUNTS} from ${rows} group by 1 having sum(captures) > 0 order by 1`,
  );
  return [...found] as Row[];
}

export function sumByFacet(actor: Actor, filters: Filters, bounds: Bounds, facet: Facet): Promise<Group[]> {
  const wanted = rollupConditions(actor, forRollups(filters));
  return sumBy(sql`${sql.identifier(facet)} as value`, rollupRows(bounds, [...detailsOf(filters), facet], wanted));
}

/** Counts over time, from the first of `edges` to the last. No point mixes captures from both sides of an edge. */
export function sumByTime(actor: Actor, filters: Filters, edges: number[]): Promise<Point[]> {
  const bounds = { from: new Date(edges[0] ?? 0), to: new Date(edges.at(-1) ?? 0) };
  const rows = rollupRows(bounds, detailsOf(filters), rollupConditions(actor, forRollups(filters)), { at: edges });
  return sumBy(sql`(extract(epoch from bucket) * 1000)::float8 as time`, rows);
}
