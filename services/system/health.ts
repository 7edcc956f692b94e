import { eq, sql } from 'drizzle-orm';
import { secondsSince } from '@/core/system/gateway-report';
import type { Health } from '@/core/system/health';
import { db } from '@/db/client';
import { systemValues } from '@/db/schema/system-values';
import { getRunBacklog } from '@/services/runs/run-backlog';
import { spoolHealth } from './spool-health';

const SILENT_SECONDS = 60;
/** A worker that is there may be waiting on a slow model, or on a rate limit. */
const SLOW_TRIAL_SECONDS = 600;

export async function recordHeartbeat(): Promise<void> {
  const value = sql`now()::text`;
  await db()
    .insert(systemValues)
    .values({ name: 'worker_heartbeat', value })
    .onConflictDoUpdate({ target: systemValues.name, set: { value } });
}

/** In seconds; null if no worker has ever run. */
export async function heartbeatAge(): Promise<number | null> {
  const [beat] = await db()
    .select({ age: sql`extract(epoch from now() - ${systemValues.value}::timestamptz)`.mapWith(Number) })
    .from(systemValues)
    .where(eq(systemValues.name, 'worker_heartbeat'));
  return beat?.age ?? null;
}

/** The health of the workers and the queue. */
export async function getWorkHealth(): Promise<Pick<Health, 'status' | 'worker' | 'queue'>> {
  const [age, queue] = await Promise.all([heartbeatAge(), queueState()]);
  const worker = age === null ? 'not_started' : age < SILENT_SECONDS ? 'ok' : 'stalled';
  return { status: worker !== 'stalled' && queue === 'ok' ? 'ok' : 'degraded', worker, queue };
}

async function queueState(): Promise<Health['queue']> {
  const { workers, oldest_queued_at, last_progress_at } = await getRunBacklog();
  const since = last_progress_at ?? oldest_queued_at;
  const limit = workers > 0 ? SLOW_TRIAL_SECONDS : SILENT_SECONDS;
  return since && secondsSince(since.getTime()) >= limit ? 'stuck' : 'ok';
}

/** Open to anyone, so it takes no actor. Throws if the database is down. */
export async function getHealth(): Promise<Health> {
  const [work, { state, not_captured }] = await Promise.all([getWorkHealth(), spoolHealth()]);
  return { ...work, status: state === 'ok' ? work.status : 'degraded', spool: state, not_captured };
}
