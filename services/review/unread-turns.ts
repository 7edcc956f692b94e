import type { PendingQuery, Row } from 'postgres';
import { readCapture } from '@/core/captures/read-capture';
import { storableLabel } from '@/core/label';
import type { Capture } from '@/core/records/capture';
import type { ReviewFilters } from '@/core/review/review';
import { type ShownTurn, showTurn } from '@/core/review/review-request';
import { readEvents } from '@/core/sessions/read-events';
import { pg } from '@/db/client';
import type { CaptureRow } from '@/db/schema/captures';
import type { TurnRow } from '@/db/schema/sessions';
import { withAnswer } from '@/services/captures/query/load-records';
import { readWithAnswers } from '@/services/captures/query/read-records';
import { type Bounds, resolveRange } from '@/services/time-range';

/** The unread turns of one session that go in one request. */
export interface Batch {
  team: string;
  session: string;
  project: string | null;
  turn_ids: string[];
}

export interface UnreadTurn extends ShownTurn {
  id: string;
  capture_id: string;
  /** The captures that it was made from. */
  source_ids: string[];
}

const TURNS_PER_REQUEST = 20;
/** How many of the calls at the end of the agent's work are read. */
const LAST_CALLS = 5;
/** Such as `/commit` or `$review`, with nothing after it. */
const BARE_COMMAND = '^[/$][\\w:.-]+$';

/** How many sessions the first sample has, and how many with an unread turn make a sample large enough. */
const SAMPLE = { sessions: 4000, unread: 1000 };
const HASHES = 2 ** 20;

function ofSessions({ session, user, project }: ReviewFilters): PendingQuery<Row[]> {
  const sql = pg();
  return sql`
    ${session ? sql`and sessions.session = ${storableLabel(session)}` : sql``}
    ${user ? sql`and sessions."user" = ${storableLabel(user)}` : sql``}
    ${project ? sql`and sessions.project = ${storableLabel(project)}` : sql``}`;
}

function startingIn(table: 'sessions' | 'turns', { from, to }: Bounds): PendingQuery<Row[]> {
  const [sql, start] = [pg(), pg().unsafe(`${table}.started_at`)];
  return sql`${from ? sql`and ${start} >= ${from}` : sql``} ${to ? sql`and ${start} < ${to}` : sql``}`;
}

function inSample(share: number): PendingQuery<Row[]> {
  return pg()`(hashtext(session) & ${HASHES - 1}::int) < ${Math.ceil(share * HASHES)}::int`;
}

/** Of a row of `turns`, joined with its `capture_contents`: it could be a correction, and has not been read. */
export function isUnread(): PendingQuery<Row[]> {
  return pg()`
    event_texts->>prompt_event <> '' and event_texts->>prompt_event !~ ${BARE_COMMAND}
    and not exists (select from reviews where turn_id = turns.id)
    and exists (
      select from turns earlier
      where earlier.session = turns.session and earlier.team = turns.team and earlier.number < turns.number and earlier.calls > 0)`;
}

/** With a `share` under 1, only of a fixed random sample of the sessions. */
function selectUnread(teams: string[], filters: ReviewFilters, bounds: Bounds, share: number = 1): PendingQuery<Row[]> {
  return pg()`
    select team, session, sessions.project, turns.id, turns.started_at,
      (row_number() over (partition by team, session order by number desc) - 1) / ${TURNS_PER_REQUEST}::int as batch
    from turns join sessions using (team, session) join capture_contents using (capture_id)
    where team in (select name from teams where name = any(${teams}::text[]) and keep_content)
      and ${isUnread()} ${ofSessions(filters)} ${startingIn('turns', bounds)}
      ${share < 1 ? pg()`and session = any(array(select session from sessions where ${inSample(share)}))` : pg()``}`;
}

/** The turns that could be corrections and have not been read, newest first. It reads no bodies. */
export async function unreadBatches(teams: string[], filters: ReviewFilters): Promise<Batch[]> {
  const unread = selectUnread(teams, filters, await resolveRange(filters));
  return pg()<Batch[]>`
    select team, session, project, array_agg(id) as turn_ids from (${unread}) unread
    group by team, session, project, batch order by max(started_at) desc, team, session, batch`;
}

export interface UnreadCounts {
  turns: number;
  sessions: number;
  batches: number;
  /** They are scaled up from a sample. */
  sampled: boolean;
}

/** How much `unreadBatches` would give. Of a long history, it counts in ever larger samples until one has enough. */
export async function countUnread(
  teams: string[],
  filters: ReviewFilters,
  sample: typeof SAMPLE = SAMPLE,
): Promise<UnreadCounts> {
  const bounds = await resolveRange(filters);
  const wanted = pg()`team = any(${teams}::text[]) ${ofSessions(filters)} ${startingIn('sessions', bounds)}`;
  const [{ all = 0 } = {}] = await pg()<{ all?: number }[]>`
    select count(*)::int as all from sessions where ${wanted}`;
  for (let share = Math.min(sample.sessions / all, 1); ; share = Math.min(share * 8, 1)) {
    const [{ turns = 0, sessions = 0, batches = 0 } = {}] = await pg()<Partial<UnreadCounts>[]>`
      select sum(turns)::int as turns, count(*)::int as sessions, sum(batches)::int as batches from (
        select count(*) as turns, max(batch) + 1 as batches from (${selectUnread(teams, filters, bounds, share)}) unread
        group by team, session) as _
      having count(*) > 0`;
    if (share === 1) return { turns, sessions, batches, sampled: false };
    if (sessions < sample.unread) continue;
    // A few long sessions have many of the turns, so those go by the sample's share of turns, and not of sessions.
    const [{ of_turns = share } = {}] = await pg()<{ of_turns?: number }[]>`
      select coalesce(sum(turns) filter (where ${inSample(share)})::float8 / nullif(sum(turns), 0), ${share}) as of_turns
      from sessions where ${wanted}`;
    return {
      turns: Math.round(turns / of_turns),
      sessions: Math.round(sessions / share),
      batches: Math.round(batches / share),
      sampled: true,
    };
  }
}

type Message = Pick<TurnRow, 'number' | 'capture_id' | 'prompt_event'>;
type Selected = Message & { id: string; work: Message & Pick<TurnRow, 'skills' | 'ending'> & { last_ids: string[] } };

/** Those of these turns that are still unread and have their content, in order, each with the work before it. */
export async function loadTurns({ team, session, turn_ids }: Batch): Promise<UnreadTurn[]> {
  const rows = await pg()<Selected[]>`
    select id, turns.number, turns.capture_id, turns.prompt_event, to_jsonb(work) as work from turns, lateral (
      select number, capture_id, prompt_event, skills, ending, array(
        select id from captures
        where id = any(earlier.capture_ids) and agent is null
        order by coalesce(events @> '[{"type": "no_tools"}]', false), timestamp desc limit ${LAST_CALLS}) as last_ids
      from turns earlier where session = ${session} and team = ${team} and number < turns.number and calls > 0
      order by number desc limit 1) work
    where session = ${session} and team = ${team} and id = any(${turn_ids}::uuid[])
      and not exists (select from reviews where turn_id = turns.id)
    order by turns.number`;
  const sourcesOf = ({ capture_id, work }: Selected): string[] => [capture_id, work.capture_id, ...work.last_ids];
  const stored = await pg()<Pick<CaptureRow, 'id' | 'answer_id' | 'tool_wait_ms'>[]>`
    select id, answer_id, tool_wait_ms from captures where id = any(${rows.flatMap(sourcesOf)}::uuid[]) order by timestamp`;

  const read = new Map<string, Pick<Capture, 'text' | 'tool_calls'> & { texts: (string | undefined)[] }>();
  for await (const { row, record, answer } of readWithAnswers(stored)) {
    if (!record) continue;
    const whole = withAnswer(record, answer, row.tool_wait_ms);
    const capture = readCapture(whole);
    const texts = readEvents(whole, capture).map(({ text }) => text);
    read.set(row.id, { text: capture.text, tool_calls: capture.tool_calls, texts });
  }
  const textOf = ({ capture_id, prompt_event }: Message): string =>
    read.get(capture_id)?.texts[prompt_event ?? -1] ?? '';
  return rows.flatMap((row) => {
    const { id, number, capture_id, work } = row;
    if (!textOf(row).trim()) return [];
    const captures = work.last_ids.toReversed().flatMap((last) => read.get(last) ?? []);
    const shown = showTurn(number, textOf(row), { ...work, turn: work.number, asked: textOf(work), captures });
    return { ...shown, id, capture_id, source_ids: sourcesOf(row).filter((source) => read.has(source)) };
  });
}
