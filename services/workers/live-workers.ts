import { LEASE_SECONDS } from '@/core/benchmark/crew';
import { pg } from '@/db/client';

/** Says that a worker is up. */
export async function markAlive(id: string): Promise<void> {
  await pg()`insert into workers (id) values (${id}) on conflict (id) do update set heartbeat_at = now()`;
}

/** Also forgets those that were killed long ago. */
export async function markGone(id: string): Promise<void> {
  await pg()`delete from workers where id = ${id} or heartbeat_at < now() - interval '1 hour'`;
}

export async function liveWorkers(): Promise<string[]> {
  const rows = await pg()<{ id: string }[]>`
    select id from workers where heartbeat_at > now() - make_interval(secs => ${LEASE_SECONDS})`;
  return rows.map(({ id }) => id);
}
