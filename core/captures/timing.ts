import { asNumber } from '@/core/json';
import type { Capture, Exchange, ToolCall } from '@/core/records/capture';
import { nestCalls } from '@/core/records/inner-calls';
import { type CaptureRecord, isWhole } from '@/core/records/record';
import { isFailedCall } from './score';

/** One row of a waterfall. Times are in milliseconds from its start, and null where they were not recorded. */
export interface Span {
  kind: 'model' | 'tool' | 'conversation' | 'pause';
  name: string;
  start_ms: number | null;
  duration_ms: number | null;
  /** The duration is the gap between two recorded events, which may hold other waits too. */
  estimated: boolean;
  ttft_ms: number | null;
  failed: boolean;
}

export const PLAIN_SPAN = {
  start_ms: null,
  duration_ms: null,
  estimated: false,
  ttft_ms: null,
  failed: false,
} as const;

export function endOf({ start_ms, duration_ms }: Span): number {
  return (start_ms ?? 0) + (duration_ms ?? 0);
}

function toolSpan(call: ToolCall, start_ms: number | null): Span {
  const { name, duration_ms, duration_estimated } = call;
  return {
    ...PLAIN_SPAN,
    kind: 'tool',
    name,
    start_ms,
    duration_ms,
    estimated: duration_estimated,
    failed: isFailedCall(call),
  };
}

/** A call with no time of its own is given its trial's, which must not pass for its start. */
function startOf(exchanges: Exchange[], index: number, began: number | null): number | null {
  const time = exchanges[index]?.timestamp ?? null;
  const inherited = index > 0 && time === exchanges[index - 1]?.timestamp && exchanges[index - 1]?.duration_ms !== 0;
  if (time === null || began === null || inherited) return index === 0 ? 0 : null;
  return Math.max(0, time - began);
}

/** Model calls and their tool calls, in order. A tool is taken to start when the reply that asked for it ends. */
export function timingOf(capture: Capture, record: CaptureRecord): Span[] {
  const { exchanges, duration_ms } = capture;
  // The calls that code made lie within its span.
  const tool_calls = nestCalls(capture.tool_calls);
  const ttft_ms = asNumber(record.ttft_ms);
  if (isWhole(record) && !record.calls) {
    const whole: Span = {
      ...PLAIN_SPAN,
      kind: 'conversation',
      name: 'Whole conversation',
      start_ms: 0,
      duration_ms,
      ttft_ms,
    };
    return [whole, ...tool_calls.map((call) => toolSpan(call, null))];
  }
  // A reply that was polled again is one exchange, and then the record's calls no longer line up with them.
  const calls = record.calls?.length === exchanges.length ? record.calls : [];
  let placed = 0;
  return exchanges.flatMap((exchange, index) => {
    const model: Span = {
      ...PLAIN_SPAN,
      kind: 'model',
      name: (exchange.model ?? exchange.request.model ?? 'Model call') + (exchange.if_live ? ' (replayed)' : ''),
      start_ms: startOf(exchanges, index, capture.timestamp),
      duration_ms: exchange.duration_ms,
      ttft_ms: asNumber(calls[index]?.ttft_ms) ?? (index === 0 ? ttft_ms : null),
      failed: exchange.reply.error !== null,
    };
    const asked = exchange.reply.parts.filter(({ type }) => type === 'tool_call').length;
    const tools = tool_calls.slice(placed, index === exchanges.length - 1 ? undefined : placed + asked);
    placed += asked;
    // An agent's log notes a reply once it has arrived, so there its time is when the tools start.
    const known = model.start_ms !== null && (model.duration_ms !== null || capture.from_log);
    return [model, ...tools.map((call) => toolSpan(call, known ? endOf(model) : null))];
  });
}
