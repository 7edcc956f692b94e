import { and, eq, gte, inArray, lt, type SQL, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { storableLabel } from '@/core/label';
import type { sessionFiltersSchema } from '@/core/sessions/queries';
import { trafficName } from '@/core/skills/loads';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { sessions, signals } from '@/db/schema/sessions';
import { readableTeams } from '@/services/authorize';
import type { Filters as CaptureFilters } from '@/services/captures/query/conditions';
import { timeOrder } from '@/services/captures/query/cursor';
import { narrowCaptures } from '@/services/captures/query/narrow-captures';
import { resolveRange } from '@/services/time-range';

type Filters = z.output<typeof sessionFiltersSchema>;
type Search = { where: SQL; capped: boolean };

/** The searches made for one request of one actor, so that a page's list and its sums make theirs once. */
export type Searches = Map<string, Promise<Search>>;

/** How many of the newest matching captures a search goes through. */
const SEARCHED_CAPTURES = 2000;

const SESSION_KEY: SQL = sql`(${sessions.session}, ${sessions.team})`;

/** The signals of a kind, under a skill, or both. */
export function signalCondition({ signal, skill }: Pick<Filters, 'signal' | 'skill'>): SQL | undefined {
  return and(signal && eq(signals.kind, signal), skill ? eq(signals.skill, trafficName(skill)) : undefined);
}

function withCause(cause: string): SQL {
  return sql`${SESSION_KEY} in (
    select session, team from ${captures} where cause_id = ${cause}
    union select session, team from ${signals} where cause_id = ${cause})`;
}

async function search(actor: Actor, wanted: CaptureFilters & { q: string }): Promise<Search> {
  const limit = SEARCHED_CAPTURES;
  const matches = await db()
    .select({ session: captures.session, team: captures.team })
    .from(captures)
    .leftJoin(captureContents, eq(captureContents.capture_id, captures.id))
    .where(await narrowCaptures(actor, wanted, { limit, direction: '<' }))
    .orderBy(timeOrder('<'))
    .limit(limit);
  const where = sql`${SESSION_KEY} in (
    select session, team from json_to_recordset(${JSON.stringify(matches)}::text::json) as found(session text, team text)
    union select session, team from ${sessions} where starts_with(session, ${storableLabel(wanted.q)}))`;
  return { where, capped: matches.length === limit };
}

/** Keeps `sessions` to the actor's teams and the filters. A session is in a time range if any part of it is. */
export async function sessionConditions(
  actor: Actor,
  filters: Filters,
  searches: Searches = new Map(),
): Promise<{ where?: SQL; capped: boolean }> {
  const { signal, skill, cause } = filters;
  const { from, to } = await resolveRange(filters);
  const labels = (['team', 'user', 'project', 'origin'] as const).map((name) =>
    filters[name] ? sql`${sessions[name]} = ${storableLabel(filters[name])}` : undefined,
  );
  const signalled = db()
    .select({ session: signals.session, team: signals.team })
    .from(signals)
    .where(signalCondition(filters));
  const where = and(
    readableTeams(actor, sessions.team),
    ...labels,
    from && gte(sessions.ended_at, from),
    to && lt(sessions.started_at, to),
    signal && inArray(SESSION_KEY, signalled),
    skill && !signal ? sql`${sessions.skills} ? ${trafficName(skill)}` : undefined,
    cause ? withCause(cause) : undefined,
  );
  const q = filters.q?.trim();
  if (!q) return { where, capped: false };
  const { team, user, project, origin, tz } = filters;
  const wanted = { team, user, project, origin, from: filters.from, to: filters.to, tz, q, traffic: 'real' as const };
  const key = JSON.stringify(wanted);
  const searching = searches.get(key) ?? search(actor, wanted);
  searches.set(key, searching);
  const found = await searching;
  return { where: and(where, found.where), capped: found.capped };
}
