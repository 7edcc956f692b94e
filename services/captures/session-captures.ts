import { and, asc, count, desc, eq, max, min, type SQL, sql, sum } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { storableLabel } from '@/core/label';
import type { Totals } from '@/core/sessions/views';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { CAPTURE_LABELS, labelConditions } from './query/conditions';
import { usdOrNull } from './query/summary';
import { MEASURES } from './rollups/rollups';

/** Calls that share a time, as those of a file without times do, are in the order in which their history grew. */
export const SESSION_ORDER: SQL[] = [asc(captures.timestamp), asc(captures.input_tokens), asc(captures.id)];

interface FoundSession extends Omit<Totals, 'calls' | 'skills'> {
  team: string;
  total: number;
  /** Selects its captures. */
  within: SQL | undefined;
}

/** A session that the actor may read, with its totals. Where teams share its name and none is given, the latest is meant. */
export async function findSession(actor: Actor, session: string, labels: { team?: string }): Promise<FoundSession> {
  const named = and(labelConditions(actor, CAPTURE_LABELS, labels), eq(captures.session, storableLabel(session)));
  const [found] = await db()
    .select({
      team: captures.team,
      total: count(),
      first: min(captures.timestamp),
      last: max(captures.timestamp),
      input_tokens: sum(captures.input_tokens).mapWith(Number),
      output_tokens: sum(captures.output_tokens).mapWith(Number),
      cost: sum(captures.cost_pico).mapWith(BigInt),
      unpriced: sum(sql.raw(MEASURES.unpriced)).mapWith(Number),
    })
    .from(captures)
    .where(named)
    .groupBy(captures.team)
    .orderBy(desc(max(captures.timestamp)))
    .limit(1);
  if (!found?.first || !found.last) throw new SkillgaugeError('not_found', `There is no session "${session}".`);

  const { first, last, cost, ...totals } = found;
  const times = { started_at: first.toISOString(), ended_at: last.toISOString() };
  return { ...totals, ...times, cost_usd: usdOrNull(cost), within: and(named, eq(captures.team, found.team)) };
}

/** The title of each session, in order. Null for a trial, and where content is not kept. It does not check access. */
export async function sessionTitles(named: { session: string; team: string }[]): Promise<(string | null)[]> {
  const rows = await db().execute<{ title: string | null }>(sql`
    select (
      select coalesce(nullif(event_texts->>title_event, ''), preview)
      from sessions join capture_contents on capture_id = title_capture_id
      where session = named.session and team = named.team
    ) as title
    from rows from (
      json_to_recordset(${JSON.stringify(named, ['session', 'team'])}::text::json) as (session text, team text)
    ) with ordinality as named order by ordinality`);
  return rows.map(({ title }) => title);
}
