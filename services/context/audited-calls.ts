import { LRUCache } from 'lru-cache';
import { sum } from '@/core/arithmetic';
import { readCapture } from '@/core/captures/read-capture';
import { type Observation, observe, observedBytes } from '@/core/context/audit/observe';
import { dividePrompt, paidShare, promptCost, scalePrice } from '@/core/context/audit/prompt-price';
import { thinSessions, type Weights } from '@/core/context/audit/thin-sessions';
import type { AuditedCall } from '@/core/context/findings/call-costs';
import { digest } from '@/core/digest';
import type { PriceOverride } from '@/core/prices/price-override';
import { tableUpdatedAt } from '@/core/prices/price-table';
import { readRecords } from '@/services/captures/query/read-records';
import type { Picked } from '@/services/captures/query/sample-captures';

/** What one team's audit may hold in memory, whatever its captures say of their size. */
export const MOST_BYTES = 80e6;

/** It holds a whole sample, so a second audit reads only what is new. */
const observed = new LRUCache<string, Observation[]>({ maxSize: MOST_BYTES });

/** Reads the captures, or as many of them as fit in `mostBytes`: a random half, or quarter, and so on. */
async function observeAll(
  picked: Picked[],
  prices: Record<string, PriceOverride>,
  mostBytes: number,
): Promise<Map<Picked, Observation[]>> {
  const priced = digest(JSON.stringify([prices, tableUpdatedAt()]));
  const keyOf = ({ id, revision, cost_pico }: Picked): string => `${id} ${revision} ${cost_pico} ${priced}`;
  const kept = new Map<Picked, Observation[]>();
  let [oneIn, bytes, met] = [1, 0, new Set<number>()];
  // The start of an id has already decided the sample, so this goes by its end.
  const isWanted = ({ id }: Picked): boolean => Number.parseInt(id.slice(-8), 16) % oneIn === 0;

  function keep(row: Picked, calls: Observation[]): number {
    const size = observedBytes(calls, met);
    bytes += size;
    kept.set(row, calls);
    while (bytes > mostBytes && kept.size > 1) {
      [oneIn, bytes, met] = [2 * oneIn, 0, new Set()];
      for (const [other, own] of kept) {
        if (isWanted(other)) bytes += observedBytes(own, met);
        else kept.delete(other);
      }
    }
    return size;
  }

  const unread = new Map<string, Picked>();
  for (const row of picked) {
    const calls = observed.get(keyOf(row));
    if (!calls) unread.set(row.id, row);
    else if (isWanted(row)) keep(row, calls);
  }
  function* stillWanted(): Generator<string> {
    for (const row of unread.values()) if (isWanted(row)) yield row.id;
  }
  for await (const [id, record] of readRecords(stillWanted())) {
    const row = unread.get(id);
    if (!row || !isWanted(row)) continue;
    const timestamp = record.timestamp ?? row.timestamp.toISOString();
    const calls = observe(record, readCapture({ ...record, timestamp }), prices);
    observed.set(keyOf(row), calls, { size: 1 + keep(row, calls) });
  }
  return kept;
}

export function byTime(a: AuditedCall, b: AuditedCall): number {
  return a.time - b.time || a.capture.localeCompare(b.capture);
}

/**
 * The model calls of these captures, oldest first. Those that are read stand for those that are not. `missed` has the
 * tokens that a capture sent again after its cache had expired, and is null for trials, whose prompts count whole.
 */
export async function auditedCalls(
  picked: Picked[],
  missed: Map<string, number> | null,
  overrides: Record<string, PriceOverride>,
  mostBytes: number = MOST_BYTES,
): Promise<AuditedCall[]> {
  const thinned = thinSessions(picked);
  const kept = await observeAll(thinned, overrides, mostBytes);
  const scaleOf = (key: keyof Weights): number =>
    kept.size === thinned.length
      ? 1
      : sum(thinned.map((row) => row[key])) / (sum([...kept.keys()].map((row) => row[key])) || 1);
  const scale = { weight: scaleOf('weight'), recent: scaleOf('recent') };
  return [...kept]
    .flatMap(([{ id, session, project, agent, timestamp, cost_pico, weight, recent, outside_sample }, calls]) => {
      const paid = paidShare(sum(calls.map(({ price }) => promptCost(price))), cost_pico);
      const prices = calls.map(({ price }) => {
        const scaled = price && scalePrice(price, paid);
        return scaled && missed ? dividePrompt(scaled, missed.get(id) ?? 0).rest : scaled;
      });
      return calls.map((call, index) => ({
        ...call,
        price: prices[index] ?? null,
        paid_usd: promptCost(prices[index] ?? null),
        capture: id,
        session,
        project,
        agent,
        time: +timestamp,
        outside_sample,
        weight: weight * scale.weight,
        recent: recent * scale.recent,
      }));
    })
    .sort(byTime);
}
