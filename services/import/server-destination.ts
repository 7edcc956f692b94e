import { LRUCache } from 'lru-cache';
import type { ServerAccess } from '@/adapters/server/call-server';
import { uploadCaptures } from '@/adapters/server/upload';
import type { SpanNode } from '@/core/importers/otlp/counted-spans';
import { traceIdsOf, traceRecords } from '@/core/importers/otlp/trace-records';
import type { ImportLabels } from '@/core/importers/report';
import type { Destination } from './destination';

const SPANS_REMEMBERED = 200_000;

/** Files are read here and only their captures are sent, so nothing else in a folder leaves this machine. */
export function serverDestination(access: ServerAccess, labels: ImportLabels = {}): Destination {
  const traces = new LRUCache<string, Map<string, SpanNode>>({
    maxSize: SPANS_REMEMBERED,
    sizeCalculation: (nodes) => nodes.size,
  });
  return {
    async store(records) {
      const { imported, duplicates, rejected } = await uploadCaptures(access, records, labels);
      return { imported, duplicates, rejected: rejected.map(({ line, reason }) => ({ index: line - 1, reason })) };
    },
    async relateSpans(spans) {
      const known = traceIdsOf(spans).flatMap((id) => [...(traces.get(id)?.values() ?? [])]);
      const { found, nodes } = traceRecords(spans, known);
      for (const node of nodes) {
        const trace = traces.get(node.trace_id) ?? new Map();
        // The cache measures an entry only when it is new.
        traces.delete(node.trace_id);
        traces.set(node.trace_id, trace.set(node.span_id, node));
      }
      return found;
    },
    // Only the server knows what it still has.
    recallFiles: async () => new Map(),
    rememberFiles: async () => {},
  };
}
