import { checkedRecord } from '@/core/importers/capture-lines';
import type { Found } from '@/core/importers/importer';
import { countSpans, type SpanNode } from './counted-spans';
import type { Span } from './span';
import { spanLabels, spanRecord } from './span-record';
import { spanUsage } from './span-usage';

export interface FoundSpan {
  line: number;
  span: Span;
}

const TOOL_RANKS = 100_000;

function byTrace<Item>(items: Item[], traceOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(traceOf(item)) ?? [];
    groups.set(traceOf(item), group);
    group.push(item);
  }
  return groups;
}

function nodeOf(span: Span): SpanNode {
  const { trace_id, span_id, parent_id, kind } = span;
  const counts = kind === 'tool' ? undefined : spanUsage(span);
  const usage = counts ? `${counts.input_tokens}/${counts.output_tokens}` : null;
  const start_ms = span.start ?? 0;
  const end_ms = start_ms + (span.duration_ms ?? 0);
  return { trace_id, span_id, parent_id, kind, usage, start_ms, end_ms, counted_as: null, generation: 0 };
}

function readTrace(spans: FoundSpan[], known: SpanNode[]): { found: Found[]; nodes: SpanNode[] } {
  const nodes = new Map(known.map((node) => [node.span_id, node]));
  const arrived = [...new Map(spans.map((item) => [item.span.span_id, item])).values()]
    .sort((a, b) => (a.span.start ?? 0) - (b.span.start ?? 0))
    .map((item) => ({ ...item, node: nodes.get(item.span.span_id) ?? nodeOf(item.span), tools: [] as Span[] }));
  const arrivedNodes = arrived.map(({ node }) => node);
  for (const node of arrivedNodes) nodes.set(node.span_id, node);
  countSpans(nodes, arrivedNodes);

  // A tool runs after the call that asked for it, and before the next.
  const calls: typeof arrived = [];
  for (const item of arrived) {
    if (item.node.counted_as) calls.push(item);
    else if (item.span.kind === 'tool') calls.at(-1)?.tools.push(item.span);
  }
  // A conversation and its user are often named on the root span alone.
  const labels = arrived.map(({ span }) => spanLabels(span));
  const session = labels.find((own) => own.session)?.session;
  const user = labels.find((own) => own.user)?.user;
  const found = calls.map(({ span, line, node, tools }, index) => {
    const record = spanRecord(span, tools, calls[index + 1]?.span);
    record.session ??= session ?? span.trace_id;
    record.user ??= user;
    const answered = record.tool_calls?.filter((tool) => tool.result !== undefined).length ?? 0;
    const revision = node.generation * TOOL_RANKS + Math.min(tools.length + answered, TOOL_RANKS - 1);
    return checkedRecord({ id: `${span.trace_id}-${node.counted_as}`, revision, ...record }, line);
  });
  return { found, nodes: arrivedNodes };
}

export function traceIdsOf(spans: FoundSpan[]): string[] {
  return [...new Set(spans.map(({ span }) => span.trace_id))];
}

/** The model calls among these spans, given the `known` ones of the same traces, and what to remember of them. */
export function traceRecords(spans: FoundSpan[], known: SpanNode[]): { found: Found[]; nodes: SpanNode[] } {
  const earlier = byTrace(known, (node) => node.trace_id);
  const traces = [...byTrace(spans, ({ span }) => span.trace_id)].map(([id, own]) =>
    readTrace(own, earlier.get(id) ?? []),
  );
  return { found: traces.flatMap((trace) => trace.found), nodes: traces.flatMap((trace) => trace.nodes) };
}
