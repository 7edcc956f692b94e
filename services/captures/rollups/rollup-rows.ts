import { type SQL, sql } from 'drizzle-orm';
import { groupBy } from '@/core/group-by';
import { costRollups } from '@/db/schema/cost-rollups';
import type { Bounds } from '@/services/time-range';
import { BUCKET_MS, type Layer, layersWith } from './rollup-layers';
import { COLUMNS, DIMENSIONS, MEASURES } from './rollups';

/** Boundaries that no row's time bucket may cross, such as midnights. They are in milliseconds and in order. */
export interface Cuts {
  at: number[];
  /** A longer gap than this means that boundaries are missing from it, so it is read in 15-minute buckets. */
  at_most_apart?: number;
}

interface Grain {
  table: 'cost_totals' | 'cost_rollups' | 'captures';
  layer: number;
  ms: number;
}

type Span = Grain & { start: number; stop: number };

const SUMS = `bucket, ${COLUMNS}, ${Object.keys(MEASURES)}`;
const READS: Record<Grain['table'], string> = {
  cost_totals: `select ${SUMS} from cost_totals where layer = span.layer`,
  cost_rollups: `select ${SUMS} from cost_rollups`,
  captures: `select timestamp, ${Object.values(DIMENSIONS)}, ${Object.values(MEASURES)} from captures`,
};
const FINEST: Grain[] = [
  { table: 'cost_rollups', layer: 0, ms: BUCKET_MS },
  { table: 'captures', layer: 0, ms: 1 },
];

/**
 * Covers a time range with as many of the longest buckets as fit, and what is left at each end with ever shorter ones.
 */
function cover(from: number, to: number, [grain, ...shorter]: Grain[]): Span[] {
  if (!grain || from >= to) return [];
  const [start, stop] = [Math.ceil(from / grain.ms) * grain.ms, Math.floor(to / grain.ms) * grain.ms];
  if (start >= stop) return cover(from, to, shorter);
  return [...cover(from, start, shorter), { ...grain, start, stop }, ...cover(stop, to, shorter)];
}

function read(table: Grain['table'], spans: Span[], where: SQL | undefined): SQL {
  const list = (value: (span: Span) => number): string => `{${spans.map(value)}}`;
  // `offset 0` keeps the planner from flattening the subquery, so it does one index scan for each time range.
  return sql`select sums.* from unnest(${list(({ layer }) => layer)}::text::int[],
      ${list(({ start }) => start / 1000)}::text::float8[], ${list(({ stop }) => stop / 1000)}::text::float8[]
    ) as span(layer, start, stop), lateral (
      select * from (${sql.raw(READS[table])}) as ${costRollups} (${sql.raw(SUMS)})
      where bucket >= to_timestamp(start) and bucket < to_timestamp(stop) and ${where ?? sql`true`} offset 0
    ) as sums`;
}

/**
 * A subquery to use in place of the table `cost_rollups`. Its rows add up to exactly the captures within `bounds` and
 * `where`, and come from the coarsest totals that fit. `labels` must name the details that `where` or the caller reads.
 */
export function rollupRows(
  bounds: Bounds,
  labels: readonly string[],
  where: SQL | undefined,
  cuts: Cuts = { at: [] },
): SQL {
  const [from, to] = [Number(bounds.from ?? -Infinity), Number(bounds.to ?? Infinity)];
  const layers = layersWith(labels).map(({ id, ms }: Layer): Grain => ({ table: 'cost_totals', layer: id, ms }));
  const starts = [from, ...cuts.at.filter((cut) => cut > from && cut < to)];
  const spans = starts.flatMap((start, index) => {
    const stop = starts[index + 1] ?? to;
    return cover(start, stop, stop - start > (cuts.at_most_apart ?? Infinity) ? FINEST : [...layers, ...FINEST]);
  });
  const reads = [...groupBy(spans, ({ table }) => table)].map(([table, own]) => read(table, own, where));
  return sql`(${reads.length > 0 ? sql.join(reads, sql` union all `) : read('cost_rollups', [], where)}) as ${costRollups}`;
}

/** The same with no time range, which is far quicker to plan. Some layer must have all of `labels`. */
export function allTime(labels: readonly string[]): SQL {
  return sql`(select * from cost_totals where layer = ${layersWith(labels)[0]?.id}) as ${costRollups}`;
}
