import { groupBy } from '@/core/group-by';
import { checkedRecord } from '@/core/importers/capture-lines';
import type { Found } from '@/core/importers/importer';
import { countSpans, type SpanNode } from './counted-spans';
import type { Span } from './span';
import { spanLabels, spanRecord } from './span-record';
import { type LateTools, toolProgress } from './span-tools';
import { spanUsage } from './span-usage';

export interface FoundSpan {
  line: number;
  span: Span;
}

export interface TraceReading {
  /** The model calls among the spans. */
  found: Found[];
  late: LateTools[];
  /** What to remember of the spans. */
  nodes: SpanNode[];
}

const TOOL_RANKS = 100_000;

function nodeOf(span: Span): SpanNode {
  const { trace_id, span_id, parent_id, kind } = span;
  const counts = kind === 'tool' ? undefined : spanUsage(span);
  const usage = counts ? `${counts.input_tokens}/${counts.output_tokens}` : null;
  const start_ms = span.start ?? 0;
  const end_ms = start_ms + (span.duration_ms ?? 0);
  return { trace_id, span_id, parent_id, kind, usage, start_ms, end_ms, counted_as: null, generation: 0 };
}

/** A span that counts as a model call, with the tools that ran after it. One of an earlier request has no `arrival`. */
interface Call {
  node: SpanNode;
  arrival: FoundSpan | undefined;
  tools: Span[];
}

/** A tool runs after the call that asked for it, and before the next. */
function callsInOrder(nodes: Map<string, SpanNode>, arrivals: Map<string, FoundSpan>): Call[] {
  const calls: Call[] = [];
  for (const node of [...nodes.values()].sort((a, b) => a.start_ms - b.start_ms)) {
    const arrival = arrivals.get(node.span_id);
    if (node.counted_as) calls.push({ node, arrival, tools: [] });
    else if (arrival && node.kind === 'tool') calls.at(-1)?.tools.push(arrival.span);
  }
  return calls;
}

function readTrace(spans: FoundSpan[], known: SpanNode[]): TraceReading {
  const nodes = new Map(known.map((node) => [node.span_id, node]));
  const inOrder = spans.toSorted((a, b) => (a.span.start ?? 0) - (b.span.start ?? 0));
  const arrivals = new Map(inOrder.map((item) => [item.span.span_id, item]));
  const arrived = [...arrivals.values()].map(({ span }) => nodes.get(span.span_id) ?? nodeOf(span));
  for (const node of arrived) nodes.set(node.span_id, node);
  countSpans(nodes, arrived);

  // A conversation and its user are often named on the root span alone.
  const labels = inOrder.map(({ span }) => spanLabels(span));
  const session = labels.find((own) => own.session)?.session;
  const user = labels.find((own) => own.user)?.user;

  const line = spans.at(-1)?.line ?? 1;
  const reading: TraceReading = { found: [], late: [], nodes: arrived };
  const calls = callsInOrder(nodes, arrivals);
  for (const [index, { node, arrival, tools }] of calls.entries()) {
    const id = `${node.trace_id}-${node.counted_as}`;
    const following = calls[index + 1];
    const next = following?.node.counted_as === node.counted_as ? undefined : following?.arrival?.span;
    if (arrival) {
      const record = spanRecord(arrival.span, tools, next);
      record.session ??= session ?? node.trace_id;
      record.user ??= user;
      const revision = node.generation * TOOL_RANKS + Math.min(toolProgress(record.tool_calls), TOOL_RANKS - 1);
      reading.found.push(checkedRecord({ id, revision, ...record }, arrival.line));
    } else if (tools.length > 0 || next) reading.late.push({ id, line, tools, next });
  }
  return reading;
}

export function traceIdsOf(spans: FoundSpan[]): string[] {
  return [...new Set(spans.map(({ span }) => span.trace_id))];
}

/** Reads these spans, given the `known` ones of the same traces. */
export function traceRecords(spans: FoundSpan[], known: SpanNode[]): TraceReading {
  const earlier = groupBy(known, (node) => node.trace_id);
  const traces = [...groupBy(spans, ({ span }) => span.trace_id)].map(([id, own]) =>
    readTrace(own, earlier.get(id) ?? []),
  );
  return {
    found: traces.flatMap((trace) => trace.found),
    late: traces.flatMap((trace) => trace.late),
    nodes: traces.flatMap((trace) => trace.nodes),
  };
}
