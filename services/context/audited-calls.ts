import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { sum } from '@/core/arithmetic';
import { readCapture } from '@/core/capture/read-capture';
import { type Observation, observe } from '@/core/context/audit/observe';
import type { AuditedCall } from '@/core/context/findings/tally';
import { priceOverrides } from '@/services/prices/price-overrides';
import { readRecords } from './read-records';
import type { Picked } from './sample-captures';

/** Sized in references, roughly. It holds a whole sample, so a second audit reads only what is new. */
const observed = new LRUCache<string, Observation[]>({
  maxSize: 6e6,
  sizeCalculation: (calls) =>
    1 +
    sum(
      calls.map(({ texts, results }) => 100 + 10 * results.length + sum(texts.map(({ chunks }) => 10 + chunks.length))),
    ),
});

/** Audits that are asked for together take turns, and so do not read the same captures twice. */
const inTurn = pLimit(1);

const keyOf = ({ id, revision, cost_pico }: Picked): string => `${id} ${revision} ${cost_pico}`;

/** The model calls of these captures of one team, oldest first. */
export function auditedCalls(team: string, picked: Picked[], from: Date = new Date(0)): Promise<AuditedCall[]> {
  return inTurn(async () => {
    const rows = new Map(picked.map((row) => [row.id, { row, calls: observed.get(keyOf(row)) }]));
    const prices = await priceOverrides();
    const unread = [...rows].flatMap(([id, { calls }]) => (calls ? [] : id));
    for await (const [id, record] of readRecords(team, unread)) {
      const entry = rows.get(id);
      if (!entry) continue;
      const timestamp = record.timestamp ?? entry.row.timestamp.toISOString();
      entry.calls = observe(record, readCapture({ ...record, timestamp }), prices);
      observed.set(keyOf(entry.row), entry.calls);
    }
    return [...rows.values()]
      .flatMap(({ row: { id, session, project, model, timestamp, weight }, calls = [] }) =>
        calls.map((call) => ({
          ...call,
          capture: id,
          session,
          project,
          agent: `${project} ${model}`,
          time: +timestamp,
          earlier: timestamp < from,
          weight,
        })),
      )
      .sort((a, b) => a.time - b.time || a.capture.localeCompare(b.capture));
  });
}
