import { and, desc, eq, gt, isNull, ne, type SQL } from 'drizzle-orm';
import { MOST_FAILING, MOST_PASSING } from '@/core/benchmarks/from-captures/mocked-benchmark';
import { suggestAssertions } from '@/core/benchmarks/from-captures/suggest-assertions';
import type { Turn } from '@/core/benchmarks/from-captures/turn';
import { db } from '@/db/client';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { loadTurn, type StoredTurn } from '@/services/benchmarks/from-captures/load-turn';

/** How far back the search goes, so that its cost does not grow with the team's traffic. */
const SEARCHED = 300;
const MOST_TRIES = 40;

function newest(condition: SQL | undefined, limit: number): Promise<CaptureRow[]> {
  return db().select().from(captures).where(condition).orderBy(desc(captures.timestamp)).limit(limit);
}

const questionOf = ({ history, asked }: Turn): string => JSON.stringify([history, asked]);

/** Turns that fit, each with another question than those `taken`. */
async function distinctTurns(
  rows: CaptureRow[],
  most: number,
  taken: Turn[],
  fits: (turn: Turn) => boolean,
): Promise<StoredTurn[]> {
  const turns: StoredTurn[] = [];
  for (const row of rows.slice(0, MOST_TRIES)) {
    const turn = await loadTurn(row);
    if (typeof turn === 'string' || suggestAssertions(turn).length === 0) continue;
    const isNew = ![...taken, ...turns].some((other) => questionOf(other) === questionOf(turn));
    if (isNew && fits(turn) && turns.push(turn) === most) break;
  }
  return turns;
}

export function newestOfGroup(causeId: string, limit: number = MOST_TRIES): Promise<CaptureRow[]> {
  return newest(eq(captures.cause_id, causeId), limit);
}

/** The newest turns of a failure group, after that of the capture `first`, and some in which the same skill did well. */
export async function sampleTurns(
  group: { id: string; team: string },
  skill: string,
  first?: string,
): Promise<{ failing: StoredTurn[]; passing: StoredTurn[] }> {
  const chosen = first ? await newest(and(eq(captures.id, first), eq(captures.cause_id, group.id)), 1) : [];
  const failing = await distinctTurns([...chosen, ...(await newestOfGroup(group.id))], MOST_FAILING, [], () => true);
  const rows = await newest(
    and(
      eq(captures.team, group.team),
      isNull(captures.failure_kind),
      gt(captures.tool_call_count, 0),
      ne(captures.origin, 'benchmark'),
    ),
    SEARCHED,
  );
  const using = rows.filter(({ active_skill }) => active_skill === skill);
  const wentWell = ({ tool_calls, assertions }: Turn): boolean =>
    tool_calls.every(({ error }) => error === null) && assertions.every(({ passed }) => passed !== false);
  const oneEach = [...new Map(using.map((row) => [row.session, row])).values()];
  return { failing, passing: await distinctTurns(oneEach, MOST_PASSING, failing, wentWell) };
}
