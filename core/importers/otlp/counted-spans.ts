import type { SpanKind } from './span';

/** What is remembered of a span, so that the parts of a trace that arrive later can be related to it. */
export interface SpanNode {
  trace_id: string;
  span_id: string;
  parent_id: string | null;
  kind: SpanKind;
  has_usage: boolean;
  /** The span whose id its capture carries; null if it gave no capture. */
  counted_as: string | null;
  /** How many outer spans' captures it has replaced. */
  generation: number;
}

/** Bounds the work on a trace whose parents form a loop or an absurdly long chain. */
const DEEPEST = 200;

/** The spans around this one that may describe the same call. A model span beyond a tool or an agent is another. */
function wrappersOf(node: SpanNode, nodes: Map<string, SpanNode>): SpanNode[] {
  const wrappers: SpanNode[] = [];
  let delegated = false;
  let outer = nodes.get(node.parent_id ?? '');
  for (let depth = 0; outer && outer !== node && depth < DEEPEST; depth++) {
    if (!delegated || outer.kind !== 'model') wrappers.push(outer);
    delegated ||= outer.kind === 'tool' || outer.kind === 'group';
    outer = nodes.get(outer.parent_id ?? '');
  }
  return wrappers;
}

/**
 * Sets `counted_as` on those spans of one trace that have `arrived` and are a call of their own. Frameworks repeat a
 * call's usage on the spans around it, so only the innermost counts. If an outer span came first and was counted,
 * the inner one takes its capture over.
 */
export function countSpans(nodes: Map<string, SpanNode>, arrived: SpanNode[]): void {
  const withUsage = [...nodes.values()].filter((node) => node.has_usage);
  const covered = new Set(withUsage.flatMap((node) => wrappersOf(node, nodes)));
  const bare = arrived.filter((node) => node.kind === 'model' && !node.has_usage);
  const coveredBare = new Set(bare.flatMap((node) => wrappersOf(node, nodes)));
  const holders = new Map<string | null, number>();
  for (const node of nodes.values()) {
    holders.set(node.counted_as, Math.max(holders.get(node.counted_as) ?? 0, node.generation));
  }
  for (const node of arrived) {
    if (node.counted_as || covered.has(node) || !(node.has_usage || node.kind === 'model')) continue;
    const wrappers = wrappersOf(node, nodes);
    const reportedAbove = wrappers.some((outer) => outer.has_usage && !covered.has(outer));
    if (!node.has_usage && (coveredBare.has(node) || reportedAbove)) continue;
    const replaced = wrappers.find((outer) => outer.counted_as && holders.get(outer.counted_as) === outer.generation);
    node.counted_as = replaced?.counted_as ?? node.span_id;
    node.generation = replaced ? replaced.generation + 1 : 0;
    holders.set(node.counted_as, node.generation);
  }
}
