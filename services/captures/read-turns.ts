import { answeredCalls, withResults, withWait } from '@/core/captures/answered-calls';
import { readCapture } from '@/core/captures/read-capture';
import { newSteps, type Shown, shortenSteps, type Turn } from '@/core/captures/session';
import { timingOf } from '@/core/captures/timing';
import type { ToolCall } from '@/core/records/capture';
import { type CaptureRecord, isWhole } from '@/core/records/record';
import type { CaptureRow } from '@/db/schema/captures';
import { readWithAnswers } from './query/read-records';
import { summaryOf } from './query/summary';

export type TurnRow = CaptureRow & { preview: string | null; failure: string | null };

function resultsIn(answer: CaptureRecord | undefined, waitMs: number | null): ToolCall[] {
  const request = answer && readCapture(answer).exchanges[0]?.request;
  return request ? withWait(answeredCalls(request), waitMs) : [];
}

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
    const capture = { ...read, tool_calls: withResults(read.tool_calls, resultsIn(answer, row.tool_wait_ms)) };
    turns.push({
      capture: summary,
      ...shortenSteps(newSteps(capture, isWhole(record), shown)),
      timing: timingOf(capture, record),
    });
  }
  return turns;
}
