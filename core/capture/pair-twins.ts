import { isLog } from './record';
import { type Sighting, sameByResponse, twinDistance } from './same-call';

/** Two sightings of one call: the one that stays, and the one that goes. */
export interface Twins {
  kept: Sighting;
  dropped: Sighting;
}

function groupBy<Key>(sightings: Sighting[], keyOf: (sighting: Sighting) => Key | null): Sighting[][] {
  const groups = new Map<Key, Sighting[]>();
  for (const sighting of sightings) {
    const key = keyOf(sighting);
    if (key === null) continue;
    const group = groups.get(key);
    if (group) group.push(sighting);
    else groups.set(key, [sighting]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/**
 * Finds the calls that were seen twice, at least once in `incoming`. A first-hand sighting is kept, since it has the
 * whole request and the provider's own counts; between equals, the earlier arrival.
 */
export function pairTwins(stored: Sighting[], incoming: Sighting[]): Twins[] {
  const all = [...stored, ...incoming];
  const isNew = new Set(incoming);
  const twins: Twins[] = [];
  const dropped = new Set<Sighting>();
  const paired = new Set<Sighting>();
  const pair = (kept: Sighting, other: Sighting): void => {
    twins.push({ kept, dropped: other });
    dropped.add(other);
    paired.add(kept);
  };

  const rank = ({ origin, secondhand }: Sighting): number => Number(secondhand) + Number(isLog(origin));
  for (const group of groupBy(all, ({ response_key }) => response_key)) {
    const ranked = group.sort((a, b) => rank(a) - rank(b));
    for (const [index, echo] of ranked.entries()) {
      if (!echo.secondhand) continue;
      const fits = (other: Sighting): boolean =>
        !dropped.has(other) && (isNew.has(other) || isNew.has(echo)) && sameByResponse(other, echo);
      const kept = ranked.slice(0, index).find(fits);
      if (kept) pair(kept, echo);
    }
  }

  // Without an id, a gateway capture stands for one log entry at most: the nearest in time.
  for (const group of groupBy(all, ({ input_tokens }) => input_tokens)) {
    const logs = group.filter((sighting) => isLog(sighting.origin));
    const gateways = logs.length > 0 ? group.filter(({ origin }) => origin === 'gateway') : [];
    const candidates = gateways.flatMap((gateway) =>
      logs.flatMap((log) => {
        const distance = isNew.has(gateway) || isNew.has(log) ? twinDistance(gateway, log) : null;
        return distance === null ? [] : { gateway, log, distance };
      }),
    );
    for (const { gateway, log } of candidates.sort((a, b) => a.distance - b.distance)) {
      if (!paired.has(gateway) && !dropped.has(gateway) && !dropped.has(log)) pair(gateway, log);
    }
  }
  return twins;
}
