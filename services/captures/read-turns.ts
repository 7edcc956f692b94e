import { answeredCalls, withResults, withWait } from '@/core/capture/answered-calls';
import type { ToolCall } from '@/core/capture/capture';
import { readCapture } from '@/core/capture/read-capture';
import { type CaptureRecord, isWhole } from '@/core/capture/record';
import { newSteps, type Shown, shortenSteps, type Turn } from '@/core/capture/session';
import { timingOf } from '@/core/capture/timing';
import type { CaptureRow } from '@/db/schema/captures';
import { readRecords } from '@/services/context/read-records';
import { summaryOf } from './query/summary';

export type TurnRow = CaptureRow & { preview: string | null; failure: string | null };

function resultsIn(answer: CaptureRecord | undefined, waitMs: number | null): ToolCall[] {
  const request = answer && readCapture(answer).exchanges[0]?.request;
  return request ? withWait(answeredCalls(request), waitMs) : [];
}

/** Consecutive captures of one session. Their records share the history that they repeat, so it is in memory once. */
export async function readTurns(team: string, rows: TurnRow[]): Promise<Turn[]> {
  const records = new Map<string | null, CaptureRecord>();
  const ids = new Set(rows.flatMap(({ id, answer_id }) => (answer_id ? [id, answer_id] : id)));
  for await (const [id, record] of readRecords(team, [...ids])) records.set(id, record);

  const shown: Shown = { history: false, instructions: new Set(), results: new Set() };
  return rows.map((row) => {
    const summary = summaryOf(row, row.preview, row.failure);
    const record = records.get(row.id);
    if (!record) return { capture: summary, steps: null, shortened: false, timing: [] };
    const read = readCapture(record);
    const tool_calls = withResults(read.tool_calls, resultsIn(records.get(row.answer_id), row.tool_wait_ms));
    const capture = { ...read, tool_calls };
    return {
      capture: summary,
      ...shortenSteps(newSteps(capture, isWhole(record), shown)),
      timing: timingOf(capture, record),
    };
  });
}
