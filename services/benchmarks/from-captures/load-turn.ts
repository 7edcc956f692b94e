import { and, arrayContains, between, eq, inArray } from 'drizzle-orm';
import { loadSettings } from '@/adapters/files/workspace';
import type { Entry } from '@/core/benchmarks/conversation';
import {
  callEntries,
  failingTurnOf,
  readConversation,
  type Turn,
  type TurnSource,
  turnOf,
} from '@/core/benchmarks/from-captures/turn';
import { readCapture } from '@/core/captures/read-capture';
import { firstPrompt, userPrompts } from '@/core/captures/user-prompts';
import { resolveProviders } from '@/core/models/providers';
import type { Capture } from '@/core/records/capture';
import { type CaptureRecord, isWhole } from '@/core/records/record';
import { readEvents } from '@/core/sessions/read-events';
import { db, pg } from '@/db/client';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { staleSessions, type TurnRow, turns } from '@/db/schema/sessions';
import { refreshTeam } from '@/services/captures/analysis/refresh-sessions';
import { rereadSessions } from '@/services/captures/analysis/reread-captures';
import { loadRecords, withAnswer } from '@/services/captures/query/load-records';
import { readWithAnswers } from '@/services/captures/query/read-records';

/** Model calls on either side of a capture, and at the start of its turn, where skills are loaded. */
const NEIGHBOURS = 20;
const OPENING_CALLS = 5;
const EARLIER_TURNS = 6;
/** How many of an earlier turn's last model calls are searched for its reply. */
const CLOSING_CALLS = 3;

/** `source_ids` are the captures that it was read from. */
export type StoredTurn = Turn & { source_ids: string[] };
export type StoredSource = TurnSource & { source_ids: string[] };

const NOT_KEPT = 'What the person asked was not kept with this capture, so it cannot be a prompt.';
const NOT_CAPTURED =
  "The person's message that led to this call was not captured, as when a sub-agent's log is imported without its session. Import the whole session first.";

interface Read {
  record: CaptureRecord;
  capture: Capture;
  agent: string | null;
}

async function readAll(team: string, ids: string[]): Promise<Map<string, Read>> {
  const rows = await db()
    .select({
      id: captures.id,
      agent: captures.agent,
      answer_id: captures.answer_id,
      tool_wait_ms: captures.tool_wait_ms,
    })
    .from(captures)
    .where(and(inArray(captures.id, ids), eq(captures.team, team)));
  const found = new Map<string, Read>();
  for await (const { row, record, answer } of readWithAnswers(rows))
    if (record)
      found.set(row.id, {
        record,
        agent: row.agent,
        capture: readCapture(withAnswer(record, answer, row.tool_wait_ms)),
      });
  return found;
}

/** The turn that a capture is in, after the few before it. */
async function turnsUpTo({ id, team, session }: CaptureRow): Promise<TurnRow[]> {
  const stale = await db()
    .select({ reread: staleSessions.reread })
    .from(staleSessions)
    .where(
      and(
        eq(staleSessions.team, team),
        inArray(staleSessions.reread, [false, true]),
        eq(staleSessions.session, session),
      ),
    );
  if (stale.some(({ reread }) => reread)) await rereadSessions(team, [session]);
  if (stale.length > 0) await refreshTeam(team);
  const inSession = and(eq(turns.session, session), eq(turns.team, team));
  const [own] = await db()
    .select({ number: turns.number })
    .from(turns)
    .where(and(inSession, arrayContains(turns.capture_ids, [id])));
  if (!own) return [];
  return db()
    .select()
    .from(turns)
    .where(and(inSession, between(turns.number, own.number - EARLIER_TURNS, own.number)))
    .orderBy(turns.number);
}

/** The model calls that one agent made in each of these turns, less those that a client makes for itself. */
async function callsBy(agent: string | null, own: string, rows: TurnRow[]): Promise<string[][]> {
  const ids = rows.flatMap(({ capture_ids }) => capture_ids);
  const found = await pg()<{ id: string }[]>`
    select id from captures where id = any(${ids}::uuid[]) and agent is not distinct from ${agent}
      and (id = ${own} or events is null or not events @> '[{"type": "no_tools"}]')`;
  const kept = new Set(found.map(({ id }) => id));
  return rows.map(({ capture_ids }) => capture_ids.filter((id) => kept.has(id)));
}

/** A request repeats its conversation, and so has even what came before the first capture. A log's does not. */
function conversationAt({ capture_id }: TurnRow, read: Map<string, Read>): Pick<TurnSource, 'asked' | 'history'> {
  const { record, capture, agent } = read.get(capture_id) ?? {};
  const isRepeated = capture && agent === null && (!capture.from_log || record?.origin === 'otlp');
  return readConversation(isRepeated ? capture.conversation : []);
}

function messageOf(turn: TurnRow, read: Map<string, Read>): string | undefined {
  const { record, capture } = read.get(turn.capture_id) ?? {};
  if (turn.prompt_event === null) return conversationAt(turn, read).asked[0];
  const text = record && capture && readEvents(record, capture)[turn.prompt_event]?.text;
  return text?.trim() ? text : undefined;
}

/** How a turn ended: with the agent's last words, and the calls that the person stopped, such as a plan to approve. */
function endingOf(closing: Capture[]): Entry[] {
  const assistant = closing.findLast(({ text }) => text)?.text;
  return [...(assistant ? [{ assistant }] : []), ...(closing.at(-1)?.tool_calls ?? []).flatMap(callEntries)];
}

async function turnInSession(row: CaptureRow, own: Capture, neighbours: number): Promise<StoredSource | string> {
  const earlier = await turnsUpTo(row);
  const turn = earlier.pop();
  if (!turn) return NOT_CAPTURED;
  const { agent } = row;
  const [ids = []] = await callsBy(agent, row.id, [turn]);
  const at = ids.indexOf(row.id);
  const near = ids.filter((_, index) => index < OPENING_CALLS || Math.abs(index - at) <= neighbours);
  const closing = (await callsBy(null, row.id, earlier)).map((each) => each.slice(-CLOSING_CALLS));
  const openings = [turn, ...earlier].map(({ capture_id }) => capture_id);
  const read = await readAll(row.team, [...near, ...closing.flat(), ...openings]);
  const capturesOf = (list: string[] = []): Capture[] =>
    list.flatMap((id) => (id === row.id ? own : (read.get(id)?.capture ?? [])));

  const members = capturesOf(near);
  // Lines that came without a time share one, and then the length of the history tells the order.
  if (new Set(members.map(({ timestamp }) => timestamp)).size === 1 && !own.from_log)
    members.sort((a, b) => a.conversation.length - b.conversation.length);
  const text = messageOf(turn, read);
  if (text === undefined) return turn.prompt_event === null ? NOT_CAPTURED : NOT_KEPT;
  const stored = earlier.flatMap((each, index): Entry[] => {
    const user = messageOf(each, read);
    return [...(user ? [{ user }] : []), ...endingOf(capturesOf(closing[index]))];
  });
  // A message that got no reply came in the same request as the next, and has a turn of its own.
  const sent = conversationAt(earlier[0] ?? turn, read).history;
  const history = [...sent.slice(0, sent.findLastIndex(({ assistant }) => assistant) + 1), ...stored];
  const brief = agent === null ? undefined : firstPrompt(members[0]?.conversation ?? []);
  return { own, members, asked: [text], history, brief, source_ids: [...read.keys()] };
}

/** The model calls of a capture's turn, with so many on either side of it, or else the reason why they cannot be read. */
export async function loadTurnSource(row: CaptureRow, neighbours: number = NEIGHBOURS): Promise<StoredSource | string> {
  const record = (await loadRecords([row])).get(row.id);
  if (!record) return NOT_KEPT;
  const whole = readCapture(record);
  const isTrial = record.run !== undefined || record.origin === 'benchmark';
  if (!isTrial && (whole.from_log || !isWhole(record))) return turnInSession(row, whole, neighbours);
  const own = isTrial ? whole : failingTurnOf(whole);
  // Calls that cannot be told apart by turn need all the messages that led to them.
  const said =
    own === whole ? { asked: userPrompts(own.conversation), history: [] } : readConversation(own.conversation);
  return said.asked.length > 0 ? { own, members: [own], is_whole: true, ...said, source_ids: [row.id] } : NOT_KEPT;
}

/** The turn that a capture belongs to, or else the reason why it cannot be read. */
export async function loadTurn(row: CaptureRow): Promise<StoredTurn | string> {
  const source = await loadTurnSource(row);
  return typeof source === 'string' ? source : { ...turnOf(source), source_ids: source.source_ids };
}

/** A capture's model as a benchmark names it. The provider counts only if this workspace has one of that name. */
export function benchmarkModel({ provider, model, requested_model }: CaptureRow): string {
  const name = requested_model ?? model ?? '';
  return provider && resolveProviders(loadSettings(), process.env).has(provider) ? `${provider}/${name}` : name;
}
