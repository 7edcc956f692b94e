import { eq, sql } from 'drizzle-orm';
import { db } from '@/db/client';
import { systemValues } from '@/db/schema/system-values';

const SILENT_SECONDS = 60;

export interface Health {
  status: 'ok';
  /** Goes by finished jobs, since a worker can be connected and yet take none. */
  worker: 'ok' | 'stalled' | 'not_started';
}

export async function recordHeartbeat(): Promise<void> {
  const value = sql`now()::text`;
  await db()
    .insert(systemValues)
    .values({ name: 'worker_heartbeat', value })
    .onConflictDoUpdate({ target: systemValues.name, set: { value } });
}

/** Open to anyone, so it takes no actor. Throws if the database is down. */
export async function getHealth(): Promise<Health> {
  const [beat] = await db()
    .select({ age: sql`extract(epoch from now() - ${systemValues.value}::timestamptz)`.mapWith(Number) })
    .from(systemValues)
    .where(eq(systemValues.name, 'worker_heartbeat'));
  if (!beat) return { status: 'ok', worker: 'not_started' };
  return { status: 'ok', worker: beat.age < SILENT_SECONDS ? 'ok' : 'stalled' };
}
