import { and, asc, count, desc, eq, getTableColumns, isNotNull, max, min, type SQL, sql, sum } from 'drizzle-orm';
import type { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { sessionQuerySchema } from '@/core/captures/filters';
import type { Session } from '@/core/captures/session';
import { SkillgaugeError } from '@/core/errors';
import { storableLabel } from '@/core/label';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { parseTeamInput } from '@/services/team-named';
import { failureOf, usdOrNull } from './query/summary';
import { readTurns, type TurnRow } from './read-turns';
import { MEASURES } from './rollups/rollups';
import { inSession, SESSION_ORDER } from './session-captures';

const querySchema = sessionQuerySchema.extend({ at: sessionQuerySchema.shape.team });

const PAGE_SIZE = 50;
const LISTED_FAILURES = 5;

function inOrder(within: SQL | undefined, limit: number, offset: number): Promise<TurnRow[]> {
  return db()
    .select({ ...getTableColumns(captures), preview: captureContents.preview, failure: captureContents.failure })
    .from(captures)
    .leftJoin(captureContents, eq(captureContents.capture_id, captures.id))
    .where(within)
    .orderBy(...SESSION_ORDER)
    .limit(limit)
    .offset(offset);
}

/**
 * The session's first failing captures with their turn numbers, and the turn number of the capture whose id is `at`.
 */
async function findTurnNumbers(
  within: SQL | undefined,
  at: string,
): Promise<{ failures: Session['failures']; turn?: number }> {
  const turn = sql`row_number() over (order by ${sql.join(SESSION_ORDER, sql`, `)})`.mapWith(Number).as('turn');
  const placed = db()
    .select({ id: captures.id, kind: captures.failure_kind, turn })
    .from(captures)
    .where(within)
    .as('placed');
  const [failing, [wanted]] = await Promise.all([
    db()
      .select({ id: placed.id, turn: placed.turn, kind: placed.kind, message: captureContents.failure })
      .from(placed)
      .leftJoin(captureContents, eq(captureContents.capture_id, placed.id))
      .where(isNotNull(placed.kind))
      .orderBy(asc(placed.turn))
      .limit(LISTED_FAILURES),
    at
      ? db()
          .select({ turn: placed.turn })
          .from(placed)
          .where(sql`${placed.id}::text = ${storableLabel(at)}`)
      : [],
  ]);
  const failures = failing.map(({ kind, message, ...place }) => ({
    ...place,
    message: failureOf(kind, message)?.message ?? '',
  }));
  return { failures, turn: wanted?.turn };
}

/**
 * A page of a session, as one conversation: the `page` given, else the one with the capture `at`. Where teams share a
 * session's name and none is given, the latest is meant.
 */
export async function getSession(actor: Actor, query: z.input<typeof querySchema>): Promise<Session> {
  const { session, page: wanted, at = '', ...labels } = await parseTeamInput(actor, querySchema, query);
  const named = inSession(actor, session, labels);
  const [found] = await db()
    .select({
      team: captures.team,
      total: count(),
      failing: count(captures.failure_kind),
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

  const { total, first, last, cost, ...totals } = found;
  const within = and(named, eq(captures.team, found.team));
  const { failures, turn } = await findTurnNumbers(within, query.page ? '' : at);
  const page = Math.min(turn ? Math.ceil(turn / PAGE_SIZE) : wanted, Math.ceil(total / PAGE_SIZE));
  // One more turn is read before the page, so that the history which the page's first turn repeats can be left out.
  const before = Number(page > 1);
  const rows = await inOrder(within, PAGE_SIZE + before, (page - 1) * PAGE_SIZE - before);
  const [opening] = before ? await inOrder(within, 1, 0) : rows;
  return {
    session,
    preview: opening?.preview ?? null,
    ...totals,
    started_at: first.toISOString(),
    ended_at: last.toISOString(),
    cost_usd: usdOrNull(cost),
    failures,
    turns: (await readTurns(rows)).slice(before),
    paging: { page, size: PAGE_SIZE, total },
  };
}
