import { and, desc, eq, gte, isNotNull, lt, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { groupSignals, type Occurrence, type SignalGroups } from '@/core/failures/signal-groups';
import type { DayCounts } from '@/core/failures/trend';
import { storableLabel } from '@/core/label';
import { trafficName } from '@/core/skills/loads';
import { DAY_MS } from '@/core/time/time';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { reviews } from '@/db/schema/reviews';
import { signals } from '@/db/schema/sessions';
import { readableTeams } from '@/services/authorize';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { parseTeamInput } from '@/services/team-named';
import { resolveRange } from '@/services/time-range';
import { dailyTraffic } from './daily-traffic';
import { type FailureQuery, failureQuerySchema } from './list-failure-groups';

/** Of each kind, only so many of the newest are grouped. */
const MOST_SIGNALS = 5000;
const MOST_GROUPS = 20;

const { team, session, capture_id, user, timestamp, tool, event } = signals;
const PLACE = { team, session, capture_id, user, timestamp, tool };

/** A refusal is of a command, whichever skill was at work. */
function refusalsWhere(conditions: SQL | undefined): Promise<Occurrence[]> {
  return db()
    .select({
      ...PLACE,
      skill: sql<null>`null`,
      subject: sql<string | null>`${captureContents.declined_commands} ->> ${event}`,
      words: sql<string | null>`nullif(${captureContents.event_texts} ->> ${event}, '')`,
    })
    .from(signals)
    .leftJoin(captureContents, eq(captureContents.capture_id, capture_id))
    .where(and(eq(signals.kind, 'declined'), conditions))
    .orderBy(desc(timestamp))
    .limit(MOST_SIGNALS);
}

function correctionsWhere(conditions: SQL | undefined): Promise<Occurrence[]> {
  return db()
    .select({ ...PLACE, skill: signals.skill, subject: reviews.topic, words: reviews.quote })
    .from(signals)
    .innerJoin(reviews, eq(reviews.turn_id, signals.turn_id))
    .where(and(eq(signals.kind, 'corrected'), isNotNull(reviews.topic), conditions))
    .orderBy(desc(timestamp))
    .limit(MOST_SIGNALS);
}

/** What people refuse and correct again and again. It takes the filters of the failure groups. */
export async function listSignalGroups(actor: Actor, query: FailureQuery = {}): Promise<SignalGroups> {
  const filters = await parseTeamInput(actor, failureQuerySchema, query);
  const { skill, origin, traffic, run, cause, routine } = filters;
  if (traffic === 'benchmark' || run || cause || routine) return { refusals: [], corrections: [] };
  const [{ from, to }] = await Promise.all([resolveRange(filters), refreshSessions(actor)]);
  const conditions = and(
    readableTeams(actor, team),
    ...(['team', 'model', 'project', 'user'] as const).map((label) =>
      filters[label] ? eq(signals[label], storableLabel(filters[label])) : undefined,
    ),
    skill ? eq(signals.skill, trafficName(skill)) : undefined,
    origin && sql`(select ${captures.origin} from ${captures} where ${captures.id} = ${capture_id}) = ${origin}`,
    from && gte(timestamp, from),
    to && lt(timestamp, to),
  );
  const [refusals, corrections] = await Promise.all([refusalsWhere(conditions), correctionsWhere(conditions)]);
  const daily = await dailyTraffic([...refusals, ...corrections].map((found) => found.team));
  // The signals outside the range were not read, so the traffic outside it must not count either.
  const [first, last] = [from ? Math.floor(+from / DAY_MS) : -Infinity, to ? Math.floor((+to - 1) / DAY_MS) : Infinity];
  const trafficOf = (name: string): DayCounts =>
    new Map([...daily(name)].filter(([day]) => day >= first && day <= last));
  return {
    refusals: groupSignals(refusals, trafficOf).slice(0, MOST_GROUPS),
    corrections: groupSignals(corrections, trafficOf).slice(0, MOST_GROUPS),
  };
}
