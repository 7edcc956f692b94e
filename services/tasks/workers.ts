import { and, notInArray, or, sql } from 'drizzle-orm';
import { lockMs } from '@/adapters/env';
import { db, pg, waitForDatabase } from '@/db/client';
import { workers } from '@/db/schema/workers';
import { isBeating } from './heartbeat';

const WORKER_APPLICATION = 'skillgauge worker';

/** Connects with an application name by which `cutOffFrozenWorkers` recognises workers. */
export function startWorkerDatabase(): Promise<void> {
  return waitForDatabase('server', WORKER_APPLICATION);
}

/** Says that a worker is up. */
export async function markAlive(id: string): Promise<void> {
  await pg()`insert into workers (id) values (${id}) on conflict (id) do update set heartbeat_at = now()`;
}

/** Also forgets those that were killed long ago. */
export async function markGone(id: string): Promise<void> {
  await pg()`delete from workers where id = ${id} or heartbeat_at < now() - interval '1 hour'`;
}

export function countWorkers(): Promise<number> {
  return db().$count(workers, isBeating(workers.heartbeat_at));
}

/** Whether a worker besides these may be up. Right after the database has started, none has had the time to say so. */
export async function hasOtherWorkers(ids: string[]): Promise<boolean> {
  const mayBeUp = or(isBeating(workers.heartbeat_at), isBeating(sql`pg_postmaster_start_time()`));
  return (await db().$count(workers, and(mayBeUp, notInArray(workers.id, ids)))) > 0;
}

/**
 * A worker that freezes or loses its network in mid-transaction keeps its locks, and with them a team's every write.
 * This ends such a transaction once others wait for it. If the worker comes back, it finds that write failed.
 */
export async function cutOffFrozenWorkers(): Promise<void> {
  await db().execute(sql`
    select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and application_name = ${WORKER_APPLICATION} and wait_event = 'ClientRead'
      and state_change < now() - make_interval(secs => ${lockMs() / 2000})
      and pid in (select unnest(pg_blocking_pids(pid)) from pg_stat_activity where wait_event_type = 'Lock')`);
}
