import { and, eq, gte, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { captureFiltersSchema } from '@/core/captures/filters';
import type { Arrivals } from '@/core/captures/views';
import { SkillgaugeError } from '@/core/errors';
import { asObject } from '@/core/json';
import { storableLabel } from '@/core/label';
import { db } from '@/db/client';
import { captureArrivals } from '@/db/schema/capture-arrivals';
import { captures } from '@/db/schema/captures';
import { readableTeams } from '@/services/authorize';
import { captureConditions } from '@/services/captures/query/conditions';
import { newestSummaries } from '@/services/captures/query/summary';
import { parseTeamInput } from '@/services/team-named';
import { ARRIVALS_KEPT_MS } from './note-arrivals';

export const tailQuerySchema = captureFiltersSchema.extend({
  since: z.string().optional().describe('The `next_since` of the last answer'),
});

const MOST_ITEMS = 200;
const MOST_IDS = 20_000;
/** How long a transaction may take to commit once it has noted its arrivals. */
const COMMIT_MS = ARRIVALS_KEPT_MS / 2;

interface Place {
  time: number;
  /**
   * Which transactions had committed. A timestamp or sequence number cannot tell, since writers commit out of order.
   */
  snapshot: string;
}

/** The position that `since` encodes, or else the current one. Postgres parses the snapshot, and so validates it. */
async function placeOf(since?: string): Promise<Place> {
  const refusal = new SkillgaugeError('invalid', 'since: expected the next_since of an earlier answer');
  const [, time, snapshot = null] = /^(\d{1,14})_([\d:,]+)$/.exec(since ?? '') ?? [];
  if (since && !time) throw refusal;
  const [place] = await db()
    .execute<{ time: number; snapshot: string }>(sql`
      select coalesce(${time ?? null}::float8, floor(extract(epoch from now()) * 1000)) as time,
        coalesce(${snapshot}::pg_snapshot, pg_current_snapshot())::text as snapshot`)
    .catch((error: unknown) => {
      throw asObject(asObject(error).cause).code === '22P02' ? refusal : error;
    });
  return place as Place;
}

async function idsBetween(actor: Actor, team: string | undefined, last: Place, now: Place): Promise<string[]> {
  const seenAt = ({ snapshot }: Place): SQL =>
    sql`pg_visible_in_snapshot(${captureArrivals.transaction}, ${snapshot}::pg_snapshot)`;
  const rows = await db()
    .select({ id: sql<string>`unnest(${captureArrivals.ids})` })
    .from(captureArrivals)
    .where(
      and(
        readableTeams(actor, captureArrivals.team),
        team ? eq(captureArrivals.team, storableLabel(team)) : undefined,
        gte(captureArrivals.stored_at, new Date(last.time - COMMIT_MS)),
        sql`${seenAt(now)} and not ${seenAt(last)}`,
      ),
    )
    .limit(MOST_IDS + 1);
  return rows.map(({ id }) => id);
}

/**
 * The matching captures that were stored or changed since an earlier answer, whatever their own timestamps. `since`
 * holds all the state, so any process can answer.
 */
export async function tailCaptures(actor: Actor, query: z.input<typeof tailQuerySchema> = {}): Promise<Arrivals> {
  const { since, ...filters } = await parseTeamInput(actor, tailQuerySchema, query);
  const [conditions, now, last] = await Promise.all([
    captureConditions(actor, filters),
    placeOf(),
    since && placeOf(since),
  ]);
  const nothing = { items: [], overflowed: false, next_since: `${now.time}_${now.snapshot}` };
  if (!last) return nothing;
  const ids = await idsBetween(actor, filters.team, last, now);
  const pruned = now.time - last.time > ARRIVALS_KEPT_MS - COMMIT_MS;
  if (pruned || ids.length > MOST_IDS) return { ...nothing, overflowed: true };
  if (ids.length === 0) return nothing;

  const arrived = sql`${captures.id} = any(${`{${ids}}`}::uuid[])`;
  const found = await newestSummaries(and(arrived, conditions), MOST_ITEMS + 1);
  return { ...nothing, items: found.slice(0, MOST_ITEMS), overflowed: found.length > MOST_ITEMS };
}
