import { LRUCache } from 'lru-cache';
import type { Found } from '@/core/importers/importer';
import { withLateTools } from '@/core/importers/otlp/late-tools';
import type { TraceReading } from '@/core/importers/otlp/trace-records';
import type { CaptureRecord } from '@/core/records/record';

/**
 * Recent calls, kept in memory so that tool results which arrive later can be added to them. It is for calls that
 * cannot be read back from the database: those sent to a server, and those of a team that stores no content.
 */
const recent = new LRUCache<string, CaptureRecord>({
  maxSize: 32e6,
  sizeCalculation: (record) => JSON.stringify(record).length,
  ttl: 60 * 60 * 1000,
  ttlAutopurge: true,
});

/** The calls that were found, and a new revision of each recent one in this `scope` whose tools have now ended. */
export function withRevisedCalls(scope: string, { found, late }: TraceReading): Found[] {
  const revised = late.flatMap((item): Found[] => {
    const earlier = recent.get(`${scope} ${item.id}`);
    const record = earlier && withLateTools(earlier, item);
    return record ? [{ line: item.line, record }] : [];
  });
  const all = [...found, ...revised];
  for (const item of all) {
    if (!('record' in item)) continue;
    const key = `${scope} ${item.record.id}`;
    // An exporter may send a span again.
    if ((item.record.revision ?? 0) >= (recent.peek(key)?.revision ?? 0)) recent.set(key, item.record);
  }
  return all;
}
