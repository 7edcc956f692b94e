import { type SQL, sql } from 'drizzle-orm';
import { withResults } from '@/core/captures/answered-calls';
import { readCapture } from '@/core/captures/read-capture';
import type { Capture } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import { type EventWithText, readEvents } from '@/core/sessions/read-events';
import { db } from '@/db/client';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { resultsIn } from '@/services/captures/query/load-records';
import { readWithAnswers } from '@/services/captures/query/read-records';
import { SESSION_ORDER } from '@/services/captures/session-captures';

export type CallRow = Pick<
  CaptureRow,
  | 'id'
  | 'agent'
  | 'events'
  | 'tool_call_count'
  | 'failure_kind'
  | 'cause_id'
  | 'cost_pico'
  | 'answer_id'
  | 'tool_wait_ms'
  | 'routine'
>;

/** One parameter, however many ids there are. */
export function hasId(ids: string[]): SQL {
  return sql`${captures.id} = any(${`{${ids}}`}::text::uuid[])`;
}

/** The little that is needed of every call in a turn, in order. It does not check access. */
export function callRows(where: SQL | undefined): Promise<CallRow[]> {
  const { id, agent, events, tool_call_count, failure_kind, cause_id, cost_pico, answer_id, tool_wait_ms, routine } =
    captures;
  return db()
    .select({ id, agent, events, tool_call_count, failure_kind, cause_id, cost_pico, answer_id, tool_wait_ms, routine })
    .from(captures)
    .where(where)
    .orderBy(...SESSION_ORDER);
}

export interface Content {
  record: CaptureRecord;
  /** With the results of its tool calls, where a later request brought them. */
  capture: Capture;
  events: EventWithText[];
}

/** One at a time, since each may be large. The content is null where it is not kept. */
export async function* readContents<Row extends Pick<CallRow, 'id' | 'answer_id' | 'tool_wait_ms'>>(
  rows: Row[],
): AsyncGenerator<[Row, Content | null]> {
  for await (const { row, record, answer } of readWithAnswers(rows)) {
    if (!record) {
      yield [row, null];
      continue;
    }
    const read = readCapture(record);
    const tool_calls = withResults(read.tool_calls, answer ? resultsIn(answer, row.tool_wait_ms) : []);
    yield [row, { record, capture: { ...read, tool_calls }, events: readEvents(record, read) }];
  }
}

/** The same for what the captures say themselves, which spares reading the requests that follow them. */
export function readOwnContents(ids: Iterable<string>): AsyncGenerator<[{ id: string }, Content | null]> {
  return readContents([...new Set(ids)].map((id) => ({ id, answer_id: null, tool_wait_ms: null })));
}
