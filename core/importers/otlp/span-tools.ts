import { jsonText } from '@/core/dialects/parts';
import { asArray, asObject, asText } from '@/core/json';
import { parseEmbedded } from '@/core/json-text';
import type { CaptureRecord, ToolCallRecord } from '@/core/records/record';
import { attribute, type Span, textAttribute } from './span';
import { type ChatMessage, requestMessages } from './span-messages';

/** `span_id` names the span that ran the tool, so that one which is sent twice is added once. */
type TracedTool = ToolCallRecord & { span_id?: string };

function ranTool(span: Span): TracedTool {
  const input = attribute(
    span,
    'gen_ai.tool.call.arguments',
    'gcp.vertex.agent.tool_call_args',
    'ai.toolCall.args',
    'input.value',
  );
  const result = attribute(
    span,
    'gen_ai.tool.call.result',
    'gcp.vertex.agent.tool_response',
    'ai.toolCall.result',
    'output.value',
  );
  return {
    id: textAttribute(span, 'gen_ai.tool.call.id', 'tool_call.id', 'tool.id', 'ai.toolCall.id'),
    name: textAttribute(span, 'gen_ai.tool.name', 'tool.name', 'ai.toolCall.name') ?? (span.name || 'tool'),
    arguments: parseEmbedded(input) ?? input,
    result: result === undefined ? (span.error ?? undefined) : jsonText(result),
    error: span.error ?? undefined,
    duration_ms: span.duration_ms,
    span_id: span.span_id,
  };
}

export function askedTools(reply: ChatMessage): ToolCallRecord[] {
  return asArray(reply.tool_calls).map((raw) => {
    const { name, arguments: input } = asObject(asObject(raw).function);
    return {
      id: asText(asObject(raw).id) ?? undefined,
      name: asText(name) ?? 'unknown',
      arguments: parseEmbedded(input) ?? input,
    };
  });
}

/**
 * These calls with their results, then any tool spans that match none of them. A result comes from the span that ran
 * the tool, or else from the request of the `next` model call.
 */
export function withToolSpans(calls: TracedTool[], toolSpans: Span[], next: Span | undefined): TracedTool[] {
  const added = new Set(calls.map(({ span_id }) => span_id));
  const ran = toolSpans.filter(({ span_id }) => !added.has(span_id)).map(ranTool);
  const request = next && calls.length > 0 ? requestMessages(next) : [];
  const results = new Map(request.map(({ tool_call_id, content }) => [tool_call_id, content]));
  const answered = calls.map((call) => {
    const { id, name, span_id } = call;
    const at = span_id ? -1 : ran.findIndex((tool) => (tool.id && id ? tool.id === id : tool.name === name));
    const [run] = at === -1 ? [] : ran.splice(at, 1);
    const result = run?.result ?? call.result ?? (id && results.get(id)) ?? undefined;
    return { ...call, ...run, id, name, arguments: call.arguments, result };
  });
  return [...answered, ...ran];
}

/** How much is known of a call's tools. It only grows as more of the trace arrives. */
export function toolProgress(calls: TracedTool[] = []): number {
  return calls.reduce(
    (sum, { span_id, result }) => sum + Number(span_id !== undefined) + Number(result !== undefined),
    0,
  );
}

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
