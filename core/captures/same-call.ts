import { groupBy } from '@/core/group-by';
import { isLog, type Origin } from '@/core/records/record';

/** What is needed to tell whether two captures of one team are the same model call. */
export interface CallIdentity {
  id: string;
  origin: Origin;
  indirect: boolean;
  response_key: bigint | null;
  duplicate_id: string | null;
  model: string | null;
  requested_model: string | null;
  input_tokens: number | null;
  output_tokens: number | null;
  timestamp: Date;
  duration_ms: number | null;
}

/** How far a log's time may lie from the gateway's: clocks differ, and a log may be written after the tools ran. */
export const SAME_CALL_WINDOW_MS = 120_000;

/** Whether two records that share a response id are one call. Equal ids alone are not enough: mocks repeat them. */
function sameByResponse(a: CallIdentity, b: CallIdentity): boolean {
  if (isLog(a.origin) || isLog(b.origin)) {
    return a.origin !== b.origin && [a, b].every(({ origin }) => origin === 'gateway' || isLog(origin));
  }
  return (a.indirect || b.indirect) && a.input_tokens !== null && b.input_tokens !== null;
}

/** How far the time of a log's entry lies outside the other record of its call. */
function timeApart(call: CallIdentity, log: CallIdentity): number {
  const sinceStart = log.timestamp.getTime() - call.timestamp.getTime();
  return Math.max(0, -sinceStart, sinceStart - (call.duration_ms ?? 0));
}

/** Where a relay has given several replies one id, only their prompts' sizes and times tell which is which. */
function sameDespiteReuse(call: CallIdentity, log: CallIdentity): boolean {
  if (call.duplicate_id === log.id) return true;
  return call.input_tokens === log.input_tokens && timeApart(call, log) <= SAME_CALL_WINDOW_MS;
}

/** A log may hold the name that was asked for, where the reply adds a date or names the model behind an alias. */
function sameModel(gateway: CallIdentity, log: CallIdentity): boolean {
  const undated = (name: string | null): string | undefined => name?.replace(/-(\d{4}-\d\d-\d\d|\d{8})$/, '');
  return undated(gateway.model) === undated(log.model) || (log.model !== null && log.model === gateway.requested_model);
}

/** How far apart in time a gateway capture and a log entry are, if they can be one call; else null. */
function sameCallDistance(gateway: CallIdentity, log: CallIdentity): number | null {
  if (gateway.duplicate_id !== null) return gateway.duplicate_id === log.id ? -1 : null;
  if (gateway.response_key !== null && log.response_key !== null) return null;
  if (gateway.input_tokens === null || gateway.input_tokens !== log.input_tokens) return null;
  if (gateway.output_tokens !== log.output_tokens || !sameModel(gateway, log)) return null;
  const distance = timeApart(gateway, log);
  return distance <= SAME_CALL_WINDOW_MS ? distance : null;
}

/** Two records of one call: the one that stays, and the one that goes. */
interface SameCall {
  kept: CallIdentity;
  dropped: CallIdentity;
}

function sharing<Key>(records: CallIdentity[], keyOf: (record: CallIdentity) => Key | null): CallIdentity[][] {
  return [...groupBy(records, keyOf)].flatMap(([key, group]) => (key !== null && group.length > 1 ? [group] : []));
}

/** Whether one source has several calls under this response id. A reply that is polled again is not another call. */
function isReused(group: CallIdentity[]): boolean {
  const origins = group.filter(({ origin, indirect }) => isLog(origin) || (origin === 'gateway' && !indirect));
  return new Set(origins.map(({ origin }) => origin)).size < origins.length;
}

/**
 * Finds the calls that were seen twice, at least once in `incoming`. A direct record is kept, since it has the
 * whole request and the provider's own counts; between equals, the earlier arrival.
 */
export function pairSameCalls(stored: CallIdentity[], incoming: CallIdentity[]): SameCall[] {
  const all = [...stored, ...incoming];
  const isNew = new Set(incoming);
  const pairs: SameCall[] = [];
  const dropped = new Set<CallIdentity>();
  const paired = new Set<CallIdentity>();
  const pair = (kept: CallIdentity, other: CallIdentity): void => {
    pairs.push({ kept, dropped: other });
    dropped.add(other);
    paired.add(kept);
  };

  /** Each call with each kind of log in which it has been found. */
  const matched = new Set<string>();
  const rank = ({ origin, indirect, input_tokens }: CallIdentity): number =>
    Number(indirect) + (isLog(origin) ? 1 + Number(input_tokens === null) : 0);
  for (const group of sharing(all, ({ response_key }) => response_key)) {
    const ranked = group.sort((a, b) => rank(a) - rank(b));
    const reused = isReused(group);
    for (const [index, repeat] of ranked.entries()) {
      if (!repeat.indirect) continue;
      const fits = (other: CallIdentity): boolean =>
        !dropped.has(other) && (isNew.has(other) || isNew.has(repeat)) && sameByResponse(other, repeat);
      const taken = (other: CallIdentity): string => `${other.id}/${repeat.origin}`;
      const kept = ranked
        .slice(0, index)
        .find(
          (other) =>
            fits(other) &&
            (!reused || !isLog(repeat.origin) || (sameDespiteReuse(other, repeat) && !matched.has(taken(other)))),
        );
      if (!kept) continue;
      matched.add(taken(kept));
      pair(kept, repeat);
    }
  }

  // Without an id, a gateway capture stands for one log entry at most: the nearest in time.
  for (const group of sharing(all, ({ input_tokens }) => input_tokens)) {
    const logs = group.filter((record) => isLog(record.origin));
    const gateways = logs.length > 0 ? group.filter(({ origin }) => origin === 'gateway') : [];
    const newLogs = logs.filter((log) => isNew.has(log));
    const candidates = gateways.flatMap((gateway) =>
      (isNew.has(gateway) ? logs : newLogs).flatMap((log) => {
        const distance = sameCallDistance(gateway, log);
        return distance === null ? [] : { gateway, log, distance };
      }),
    );
    for (const { gateway, log } of candidates.sort((a, b) => a.distance - b.distance)) {
      if (!paired.has(gateway) && !dropped.has(gateway) && !dropped.has(log)) pair(gateway, log);
    }
  }
  return pairs;
}
