import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { LEASE_SECONDS } from '@/core/benchmark/crew';

export const BEAT_MS = 1000;

/** Whether a heartbeat is recent enough for its lease to hold. False where there has been none. */
export function isBeating(heartbeat: SQLWrapper): SQL<boolean> {
  return sql`coalesce(${heartbeat} > now() - make_interval(secs => ${LEASE_SECONDS}), false)`;
}

/** Renews a lease until the returned function is called. A beat that fails is made up for by the next. */
export function keepBeating(beat: () => Promise<unknown>): () => void {
  const timer = setInterval(() => beat().catch(() => {}), BEAT_MS);
  return () => clearInterval(timer);
}
