import { sql } from 'drizzle-orm';
import { LEASE_SECONDS } from '@/core/benchmark/crew';
import { db, waitForDatabase } from '@/db/client';

const WORKER_APPLICATION = 'skillgauge worker';

/** Connects under a name by which other workers can tell these connections. */
export function startWorkerDatabase(): Promise<void> {
  return waitForDatabase('server', WORKER_APPLICATION);
}

/**
 * A worker that freezes or loses its network in mid-transaction keeps its locks, and with them a team's every write.
 * This ends such a transaction once others wait for it. If the worker comes back, it finds that write failed.
 */
export async function cutOffFrozenWorkers(): Promise<void> {
  await db().execute(sql`
    select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and application_name = ${WORKER_APPLICATION} and wait_event = 'ClientRead'
      and state_change < now() - make_interval(secs => ${LEASE_SECONDS / 2})
      and pid in (select unnest(pg_blocking_pids(pid)) from pg_stat_activity where wait_event_type = 'Lock')`);
}
