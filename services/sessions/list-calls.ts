import { and, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { timingOf } from '@/core/captures/timing';
import { SkillgaugeError } from '@/core/errors';
import { storableLabel } from '@/core/label';
import { pageOf } from '@/core/page-of';
import { isWhole } from '@/core/records/record';
import {
  type Author,
  newSteps,
  partOfTurn,
  promptsIn,
  type Shown,
  shortenSteps,
  withAuthors,
} from '@/core/sessions/call-steps';
import { type CallsQuery, callsQuerySchema } from '@/core/sessions/queries';
import { mainCalls } from '@/core/sessions/split-turns';
import type { CallDetail, CallPage } from '@/core/sessions/views';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { type TurnRow, turns } from '@/db/schema/sessions';
import { newestSummaries } from '@/services/captures/query/summary';
import { findSession } from '@/services/captures/session-captures';
import { parseTeamInput } from '@/services/team-named';
import { type CallRow, callRows, hasId, readContents } from './call-rows';
import { placeSubAgents } from './place-sub-agents';

const PAGE_SIZE = 50;

interface Reading {
  turn?: TurnRow;
  /** The calls of the conversation with the person. */
  main: Set<CallRow>;
  /** The history that the first request repeats is on the page already. */
  history: boolean;
}

/** Consecutive calls as a conversation, leaving out the history that each request repeats. */
async function readCalls(rows: CallRow[], { turn, main, history }: Reading): Promise<CallDetail[]> {
  const summaries = await newestSummaries(hasId(rows.map(({ id }) => id)), rows.length);
  const shown: Shown = { history, instructions: new Set(), results: new Set() };
  const authorOf = (row: CallRow): Author =>
    row.agent !== null ? 'agent' : !main.has(row) ? 'client' : turn ? 'shown' : 'person';
  const calls: CallDetail[] = [];
  for await (const [row, content] of readContents(rows)) {
    const summary = summaries.find(({ id }) => id === row.id);
    if (!summary) continue;
    const call = { capture: summary, routine: row.routine };
    if (!content) {
      calls.push({ ...call, steps: null, shortened: false, timing: [] });
      continue;
    }
    const { record, capture, events } = content;
    const whole = isWhole(record);
    const prompt = whole && turn?.capture_id === row.id ? turn.prompt_event : null;
    const part = prompt === null ? capture : partOfTurn(capture, events, prompt);
    // A trial has no events to tell its prompts by.
    const isTrial = summary.run_id !== null || summary.origin === 'benchmark';
    const said = isTrial ? part : withAuthors(part, whole, promptsIn(events), authorOf(row));
    calls.push({ ...call, ...shortenSteps(newSteps(said, whole, shown)), timing: timingOf(capture, record) });
  }
  return calls;
}

async function findTurn(session: string, team: string, number: number): Promise<TurnRow> {
  const [turn] = await db()
    .select()
    .from(turns)
    .where(and(eq(turns.session, storableLabel(session)), eq(turns.team, team), eq(turns.number, number)));
  if (!turn) throw new SkillgaugeError('not_found', `The session "${session}" has no turn ${number}.`);
  return turn;
}

/** A page of what one agent did in a turn, with the sub-agents that it started there. With no turn, of all calls. */
export async function listCalls(actor: Actor, query: CallsQuery): Promise<CallPage> {
  const {
    session,
    turn: number,
    agent = null,
    page: wanted,
    at,
    ...labels
  } = await parseTeamInput(actor, callsQuerySchema, query);
  const { team, within } = await findSession(actor, session, labels);
  const turn = number === undefined ? undefined : await findTurn(session, team, number);
  // The earlier turns of a capture that is a whole conversation have no call of their own.
  const ids = turn && (turn.calls > 0 ? turn.capture_ids : [turn.capture_id]);
  const all = await callRows(ids ? and(eq(captures.team, team), hasId(ids)) : within);
  const own = turn ? all.filter((row) => row.agent === agent) : all;
  const started = turn ? (await placeSubAgents(all, at)).filter(({ parent }) => parent === agent) : [];

  const sought = started.find(({ has_at }) => has_at)?.capture_id ?? at;
  const { items, paging } = pageOf(
    own,
    wanted ?? Math.ceil((own.findIndex(({ id }) => id === sought) + 1) / PAGE_SIZE),
    PAGE_SIZE,
  );
  // One more call is read before the page, so that what the page's first request repeats can be left out.
  const before = own[(paging.page - 1) * PAGE_SIZE - 1];
  const history = agent === null && (turn?.number ?? 1) > 1;
  const read = await readCalls(before ? [before, ...items] : items, { turn, main: new Set(mainCalls(all)), history });
  const isHere = (id: string | null): boolean => (id === null ? paging.page === 1 : items.some((row) => row.id === id));
  return {
    calls: read.filter(({ capture }) => capture.id !== before?.id),
    sub_agents: started.filter(({ capture_id }) => isHere(capture_id)).map(({ parent: _, ...found }) => found),
    paging,
  };
}
