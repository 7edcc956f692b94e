import { and, eq, gte, lt, lte, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { storableLabel } from '@/core/label';
import { trafficName } from '@/core/skills/loads';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { costRollups } from '@/db/schema/cost-rollups';
import { sessions } from '@/db/schema/sessions';
import { skillLoads } from '@/db/schema/skill-loads';
import { readableTeams } from '@/services/authorize';
import { BUCKET_MS, DETAILS, LONGEST_MS, labelsOf, layersWith } from '@/services/captures/rollups/rollup-layers';
import { allTime } from '@/services/captures/rollups/rollup-rows';
import { USES_CACHE } from '@/services/captures/rollups/rollups';
import { searchInOrder } from '@/services/captures/search/search-in-order';
import { type Bounds, resolveRange } from '@/services/time-range';
import { captureConditions, type Filters, rollupConditions, wordQuery } from './conditions';
import { beyond, placeOf, type Slice, timeOrder } from './cursor';

/** A query for the time buckets that may hold matches. Each starts at `bucket` and lasts `ms`. */
interface BucketQuery {
  ms: number;
  buckets(bounds: Bounds): SQL;
}

const MOST_SESSIONS = 20;
const USAGE = { unpriced: 'unpriced > 0', estimated: 'estimated > 0', cached: USES_CACHE };

/**
 * Whether an index on `captures` serves these filters in time order. Team, model, project, user and failing each have
 * one, but no combination of them does. A session, a run, a cause or a list of ids has so few captures that other filters
 * do not matter.
 */
function hasIndex(actor: Actor, filters: Filters): boolean {
  const { team, model, project, user, failing, origin, server, traffic, active_skill, usage, without } = filters;
  const isByIds = filters.q?.trim() && !wordQuery(filters.q);
  if (filters.session || filters.run || filters.cause || isByIds) return true;
  if (origin || server || traffic || active_skill || usage || without?.length || failing === false) return false;
  const teams = team ? 1 : actor.admin ? 0 : Object.keys(actor.roles).length;
  return teams + [model, project, user, failing || filters.routine].filter(Boolean).length <= 1;
}

function skillLoadBuckets(actor: Actor, skill: string): BucketQuery {
  const { timestamp } = skillLoads;
  const wanted = and(readableTeams(actor, skillLoads.team), eq(skillLoads.skill, trafficName(skill)));
  return {
    ms: 1,
    buckets: ({ from, to }) => sql`select distinct timestamp as bucket from ${skillLoads}
      where ${and(wanted, from && gte(timestamp, from), to && lte(timestamp, to))}`,
  };
}

/**
 * Finds the first and last period with matches in the 16-day totals, then the 15-minute rollups with matches in
 * between.
 */
function rollupBuckets(actor: Actor, { active_skill: skill, usage, ...rest }: Filters): BucketQuery {
  const filters = { ...rest, skill };
  const used = usage && sql.raw(USAGE[usage]);
  const details = labelsOf(filters);
  const weeksWith = (kept: string[]): SQL => {
    const dropped = DETAILS.filter((name) => !kept.includes(name));
    const without = filters.without?.filter((name) => name === 'model' || kept.includes(name));
    const own = { ...filters, ...Object.fromEntries(dropped.map((name) => [name, undefined])), without };
    return sql`select bucket from ${allTime(kept)} where ${and(rollupConditions(actor, own), used)}`;
  };
  const layers = layersWith(details).length > 0 ? [details] : details.map((name) => [name]);
  const weeks = sql.join(layers.map(weeksWith), sql` intersect `);
  const { bucket } = costRollups;
  return {
    ms: BUCKET_MS,
    buckets: ({ from, to }) => sql`with weeks as (${weeks}) select distinct bucket from ${costRollups}
      where bucket >= (select min(bucket) from weeks) and bucket < (select max(bucket) from weeks) + ${`${LONGEST_MS} ms`}::interval
        and ${and(rollupConditions(actor, filters), used, from && gte(bucket, new Date(+from - BUCKET_MS)), to && lte(bucket, to))}`,
  };
}

/**
 * For filters that no index serves in time order, returns a function that makes a query visit only the time buckets
 * that have matches. For other filters, the function leaves the conditions as they are.
 */
async function narrowByLabels(
  actor: Actor,
  filters: Filters,
): Promise<(conditions: SQL | undefined, slice: Slice) => SQL | undefined> {
  if (!filters.skill && hasIndex(actor, filters)) return (conditions) => conditions;
  const candidates = filters.skill ? skillLoadBuckets(actor, filters.skill) : rollupBuckets(actor, filters);
  const range = await resolveRange(filters);
  return (conditions, { limit, cursor, direction }) => {
    const bounds = cursor ? { ...range, [direction === '<' ? 'to' : 'from']: placeOf(cursor).timestamp } : range;
    const [order, byBucket] = [timeOrder(direction), sql.raw(direction === '<' ? 'bucket desc' : 'bucket')];
    const inBucket = and(
      gte(captures.timestamp, sql`bucket`),
      lt(captures.timestamp, sql`bucket + ${`${candidates.ms} ms`}::interval`),
    );
    return sql`${captures.id} = any(array(
      select id from (${candidates.buckets(bounds)} order by ${byBucket}) as candidates, lateral (
        select id, timestamp from ${captures} where ${and(inBucket, conditions)} order by ${order} limit ${limit}
      ) as ${captures} order by ${byBucket}, ${order} limit ${limit}
    ))`;
  };
}

/** The captures of the session whose id is `text`, or whose hexadecimal id starts with it. */
async function ofSessionNamed(
  actor: Actor,
  text: string,
  conditions: SQL | undefined,
  slice: Slice,
): Promise<string[]> {
  const name = storableLabel(text);
  // The range lets the index serve under any collation, since "g" sorts after every hexadecimal digit.
  const starting = sql`select session from ${sessions} where session >= ${name} and session < ${`${name}g`}
    and starts_with(session, ${name}) and ${readableTeams(actor, sessions.team) ?? sql`true`} limit ${MOST_SESSIONS}`;
  const names = /^[\da-f]{8}[\da-f-]*$/.test(name)
    ? sql`array(${starting}) || ${name}::text`
    : sql`array[${name}::text]`;
  const rows = await db().execute<{ id: string }>(sql`
    select id from (select * from ${captures} where session = any(${names}) offset 0) as ${captures}
    where ${and(conditions, beyond(slice.cursor, slice.direction)) ?? sql`true`}
    order by ${timeOrder(slice.direction)} limit ${slice.limit}`);
  return rows.map(({ id }) => id);
}

/**
 * A condition on `captures` for one page of a list. It selects only captures that match the filters, and at least those
 * of `slice`. Unlike with `captureConditions`, sorting and limiting the result is fast even when matches are rare.
 */
export async function narrowCaptures(actor: Actor, filters: Filters, slice: Slice): Promise<SQL | undefined> {
  const words = wordQuery(filters.q);
  const conditions = await captureConditions(actor, words ? { ...filters, q: undefined } : filters);
  const teams = filters.team ? [storableLabel(filters.team)] : actor.admin ? null : Object.keys(actor.roles);
  const byLabels = await narrowByLabels(actor, filters);
  const narrowed = (part: Slice): SQL | undefined =>
    byLabels(and(conditions, beyond(part.cursor, part.direction)), part);
  if (!words) return narrowed(slice);
  const [found, inSession] = await Promise.all([
    searchInOrder(words, { ...(await resolveRange(filters)), teams, conditions, narrowed }, slice),
    ofSessionNamed(actor, filters.q?.trim() ?? '', conditions, slice),
  ]);
  return sql`${captures.id} = any(${sql.param([...found, ...inSession])}::uuid[])`;
}
