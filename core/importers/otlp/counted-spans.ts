import type { SpanKind } from './span';
import { wrapperFinder } from './span-wrappers';

/** What is remembered of a span, so that the parts of a trace that arrive later can be related to it. */
export interface SpanNode {
  trace_id: string;
  span_id: string;
  parent_id: string | null;
  kind: SpanKind;
  /** `input/output`, or null if it reports no tokens. */
  usage: string | null;
  /** Since 1970; 0 where unknown. */
  start_ms: number;
  end_ms: number;
  /** The span whose id its capture carries; null if it gave no capture. */
  counted_as: string | null;
  /** How many outer spans' captures it has replaced. */
  generation: number;
}

/**
 * Sets `counted_as` on those spans of one trace that have `arrived` and are a call of their own. Frameworks repeat a
 * call's usage on the spans around it, so only the innermost counts. If an outer span came first and was counted,
 * the inner one takes its capture over.
 */
export function countSpans(nodes: Map<string, SpanNode>, arrived: SpanNode[]): void {
  const wrappersOf = wrapperFinder(nodes);
  const withUsage = [...nodes.values()].filter((node) => node.usage);
  const covered = new Set(withUsage.flatMap(wrappersOf));
  const bare = arrived.filter((node) => node.kind === 'model' && !node.usage);
  const coveredBare = new Set(bare.flatMap(wrappersOf));
  const holders = new Map<string | null, number>();
  for (const node of nodes.values()) {
    holders.set(node.counted_as, Math.max(holders.get(node.counted_as) ?? 0, node.generation));
  }
  for (const node of arrived) {
    if (node.counted_as || covered.has(node) || !(node.usage || node.kind === 'model')) continue;
    const wrappers = wrappersOf(node);
    const reportedAbove = wrappers.some((outer) => outer.usage && !covered.has(outer));
    if (!node.usage && (coveredBare.has(node) || reportedAbove)) continue;
    const replaced = wrappers.find((outer) => outer.counted_as && holders.get(outer.counted_as) === outer.generation);
    node.counted_as = replaced?.counted_as ?? node.span_id;
    node.generation = replaced ? replaced.generation + 1 : 0;
    holders.set(node.counted_as, node.generation);
  }
}
