import { groupBy } from '@/core/group-by';
import { isLog } from '@/core/records/record';
import { type CallIdentity, sameByResponse, sameCallDistance, sameDespiteReuse } from './same-call';

/** Two records of one call: the one that stays, and the one that goes. */
export interface SameCall {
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
