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

function matching({ session, user, project }: ReviewFilters, { from, to }: Bounds): PendingQuery<Row[]> {
  const sql = pg();
  return sql`
    ${session ? sql`and turns.session = ${storableLabel(session)}` : sql``}
    ${user ? sql`and sessions."user" = ${storableLabel(user)}` : sql``}
    ${project ? sql`and sessions.project = ${storableLabel(project)}` : sql``}
    ${from ? sql`and turns.started_at >= ${from}` : sql``} ${to ? sql`and turns.started_at < ${to}` : sql``}`;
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

/** The turns that could be corrections and have not been read, newest first. It reads no bodies. */
export async function unreadBatches(teams: string[], filters: ReviewFilters): Promise<Batch[]> {
  const bounds = await resolveRange(filters);
  const unread = pg()`
    select team, session, sessions.project, turns.id, turns.started_at,
      (row_number() over (partition by team, session order by number desc) - 1) / ${TURNS_PER_REQUEST}::int as batch
    from turns join sessions using (team, session) join capture_contents using (capture_id)
    where team in (select name from teams where name = any(${teams}::text[]) and keep_content)
      and ${isUnread()}
      ${matching(filters, bounds)}`;
  return pg()<Batch[]>`
    select team, session, project, array_agg(id) as turn_ids from (${unread}) unread
    group by team, session, project, batch order by max(started_at) desc, team, session, batch`;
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
