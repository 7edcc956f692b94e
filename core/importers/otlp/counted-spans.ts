import type { SpanKind } from './span';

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

/** Bounds the work on a trace whose parents form a loop, or that has thousands of equal calls. */
const LOOKED_AT = 200;
const SAME_MOMENT_MS = 20;

function ancestorsOf(node: SpanNode, nodes: Map<string, SpanNode>): SpanNode[] {
  const ancestors: SpanNode[] = [];
  let outer = nodes.get(node.parent_id ?? '');
  while (outer && outer !== node && ancestors.length < LOOKED_AT) {
    ancestors.push(outer);
    outer = nodes.get(outer.parent_id ?? '');
  }
  return ancestors;
}

/** A model span beyond a tool or an agent is another call. */
function knownWrappers(ancestors: SpanNode[]): SpanNode[] {
  const delegating = ancestors.findIndex(({ kind }) => kind === 'tool' || kind === 'group');
  return ancestors.filter(({ kind }, depth) => kind !== 'model' || delegating === -1 || depth < delegating);
}

/**
 * Finds the spans around a span that may describe the same call. Spans that end together are sent together, so the one
 * that links two of them may still be on its way. They are then known by their equal usage and times.
 */
function wrapperFinder(nodes: Map<string, SpanNode>): (node: SpanNode) => SpanNode[] {
  const missingParent = new Map<SpanNode, string>();
  const byUsage = new Map<string, SpanNode[]>();
  for (const node of nodes.values()) {
    if (node.usage === null) continue;
    missingParent.set(node, (ancestorsOf(node, nodes).at(-1) ?? node).parent_id ?? '');
    byUsage.set(node.usage, [...(byUsage.get(node.usage) ?? []).slice(-LOOKED_AT), node]);
  }

  function seemsToWrap(outer: SpanNode, inner: SpanNode): boolean {
    const [outerGap = '', innerGap = ''] = [missingParent.get(outer), missingParent.get(inner)];
    if (innerGap === '' || innerGap === outerGap || !outer.end_ms || !inner.end_ms) return false;
    const [before, after] = [inner.start_ms - outer.start_ms, outer.end_ms - inner.end_ms];
    if (before < 0 || after < 0 || after > SAME_MOMENT_MS) return false;
    // With equal times either may be the outer one, but not both.
    return before + after > 0 || outerGap < innerGap;
  }

  return (node) => [
    ...knownWrappers(ancestorsOf(node, nodes)),
    ...(byUsage.get(node.usage ?? '') ?? []).filter((outer) => seemsToWrap(outer, node)),
  ];
}
