import { type SQL, sql } from 'drizzle-orm';
import { type TimeRange, UTC_OFFSET } from '@/core/captures/filters';
import type { Clock } from '@/core/costs/periods';
import { SkillgaugeError } from '@/core/errors';
import { asObject } from '@/core/json';
import { db } from '@/db/client';

export interface Bounds {
  from?: Date;
  to?: Date;
}

/** People write years 1 and 9999 for an open end, which a zone can push past what ISO 8601 spells in four digits. */
const LATEST = Date.UTC(9999, 11, 31);

/** Postgres reads CET or IST as a fixed offset, and not always that of the zone which the pages mean by it. */
function regionOf(tz: string): string {
  return tz.includes('/') ? tz : new Intl.DateTimeFormat('en', { timeZone: tz }).resolvedOptions().timeZone;
}

/** What follows `at time zone`. An offset must be an interval: as text, Postgres reads its sign the POSIX way round. */
export function zoneOf(tz: string): SQL {
  return UTC_OFFSET.test(tz) ? sql`${tz}::text::interval` : sql`${regionOf(tz)}::text`;
}

function epochOf(moment: string | undefined, tz: string, dateShift: number): SQL {
  if (!moment) return sql`null`;
  const days = moment.includes('T') ? 0 : dateShift;
  const instant = /T.*[Z+-]/.test(moment)
    ? sql`${moment}::text::timestamptz`
    : sql`(${moment}::text::timestamp + make_interval(days => ${days})) at time zone ${zoneOf(tz)}`;
  return sql`ceil(extract(epoch from ${instant}) * 1000)::float8`;
}

/** Turns dates and local times into instants. Postgres does it, so that ranges and days share one set of zone rules. */
export async function resolveRange({ from, to, tz }: TimeRange): Promise<Bounds> {
  if (!from && !to && tz === 'UTC') return {};
  try {
    const [row] = await db().execute<Record<keyof Bounds, number | null>>(
      sql`select ${epochOf(from, tz, 0)} as from, ${epochOf(to, tz, 1)} as to, now() at time zone ${zoneOf(tz)}`,
    );
    const dateOf = (epoch?: number | null): Date | undefined =>
      typeof epoch === 'number' ? new Date(Math.min(Math.max(epoch, 0), LATEST)) : undefined;
    return { from: dateOf(row?.from), to: dateOf(row?.to) };
  } catch (error) {
    const { code, message } = asObject(asObject(error).cause);
    if (!String(code).startsWith('22')) throw error;
    const refusal = `The time range cannot be read: ${message}.`;
    throw new SkillgaugeError('invalid', refusal, { problems: [{ field: '', message: refusal }] });
  }
}

export async function clockIn(tz: string): Promise<Clock> {
  await resolveRange({ tz });
  const now = new Date();
  const [row] = await db().execute<{ local: string }>(
    sql`select to_char(${now.toISOString()}::text::timestamptz at time zone ${zoneOf(tz)}, 'YYYY-MM-DD HH24:MI:SS.MS') as local`,
  );
  const [day = '', time = ''] = row?.local.split(' ') ?? [];
  return { now, day, time };
}
