import type { SpanNode } from './counted-spans';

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
export function wrapperFinder(nodes: Map<string, SpanNode>): (node: SpanNode) => SpanNode[] {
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
