import type { CaptureRecord } from '@/core/records/record';
import type { Span } from './span';
import { toolProgress, withToolSpans } from './span-tools';

/** Spans that tell of the tools of a call which came in an earlier request. */
export interface LateTools {
  /** The `id` of that call's record. */
  id: string;
  /** Where the last of the spans was read. */
  line: number;
  tools: Span[];
  next: Span | undefined;
}

/** The call's next revision, or null if the spans add nothing to it. */
export function withLateTools(record: CaptureRecord, { tools, next }: LateTools): CaptureRecord | null {
  const tool_calls = withToolSpans(record.tool_calls ?? [], tools, next);
  const gain = toolProgress(tool_calls) - toolProgress(record.tool_calls);
  return gain > 0 ? { ...record, tool_calls, revision: (record.revision ?? 0) + gain } : null;
}
