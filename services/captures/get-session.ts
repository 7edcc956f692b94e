import { asc, eq, getTableColumns, isNotNull, type SQL, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { withResults } from '@/core/captures/answered-calls';
import { sessionQuerySchema } from '@/core/captures/filters';
import { readCapture } from '@/core/captures/read-capture';
import { newSteps, type Session, type Shown, shortenSteps, type Turn } from '@/core/captures/session';
import { timingOf } from '@/core/captures/timing';
import { storableLabel } from '@/core/label';
import { isWhole } from '@/core/records/record';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { parseTeamInput } from '@/services/team-named';
import { resultsIn } from './query/load-records';
import { readWithAnswers } from './query/read-records';
import { failureOf, summaryOf } from './query/summary';
import { findSession, SESSION_ORDER } from './session-captures';

export type TurnRow = CaptureRow & { preview: string | null; failure: string | null };

/** Turns consecutive captures of a session into a conversation, leaving out the history that each request repeats. */
export async function readTurns(rows: TurnRow[]): Promise<Turn[]> {
  const shown: Shown = { history: false, instructions: new Set(), results: new Set() };
  const turns: Turn[] = [];
  for await (const { row, record, answer } of readWithAnswers(rows)) {
    const summary = summaryOf(row, row.preview, row.failure);
    if (!record) {
      turns.push({ capture: summary, steps: null, shortened: false, timing: [] });
      continue;
    }
    const read = readCapture(record);
    const results = answer ? resultsIn(answer, row.tool_wait_ms) : [];
    const capture = { ...read, tool_calls: withResults(read.tool_calls, results) };
    turns.push({
      capture: summary,
      ...shortenSteps(newSteps(capture, isWhole(record), shown)),
      timing: timingOf(capture, record),
    });
  }
  return turns;
}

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

/** A page of a session, as one conversation: the `page` given, else the one with the capture `at`. */
export async function getSession(actor: Actor, query: z.input<typeof querySchema>): Promise<Session> {
  const { session, page: wanted, at = '', ...labels } = await parseTeamInput(actor, querySchema, query);
  const { total, within, ...totals } = await findSession(actor, session, labels);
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

    failures,
    turns: (await readTurns(rows)).slice(before),
    paging: { page, size: PAGE_SIZE, total },
  };
}
