import { randomUUID } from 'node:crypto';
import { type SQL, sql } from 'drizzle-orm';
import type { RunStatus } from '@/core/benchmark/run';
import { RunStop } from '@/core/benchmark/run-stop';
import type { SpendingMeter } from '@/core/benchmark/spending-meter';
import { storableText } from '@/core/text';
import { pg } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { LEASE_SECONDS } from './settle-dead-runs';

const BEAT_MS = 1000;

/** A live executor holds the run, be it for its trials or for the comparison that follows them. */
export const IS_LEASED: SQL<boolean> = sql`coalesce(${runs.executor} is not null and ${runs.heartbeat_at} > now() - make_interval(secs => ${LEASE_SECONDS}), false)`;

export interface RunLease {
  /** Records how the run ended; `queued` hands it back to the workers. False if another executor has it by now. */
  finish(status: RunStatus, stop: RunStop | null): Promise<boolean>;
  release(): Promise<void>;
}

/** Takes a queued run, or returns null if it is not queued. `stop` is called on a cancel, or if the lease is lost. */
export async function leaseRun(
  id: string,
  meter: SpendingMeter,
  stop: (reason: RunStop) => void,
): Promise<RunLease | null> {
  const executor = randomUUID();
  const taken = await pg()`
    update runs set executor = ${executor}, status = 'running', heartbeat_at = now(), finished_at = null
    where id = ${id} and status = 'queued'`;
  if (taken.count === 0) return null;

  async function beat(): Promise<void> {
    // The runs that wait their turn in this process live by its heartbeat too.
    const [state] = await pg()<{ cancel_requested: boolean; elsewhere: number }[]>`
      with own as (
        update runs set heartbeat_at = now(), spent_usd = ${meter.spentUsd()},
          status = case when finished_at is null then 'running' else status end
        where id = ${id} and executor = ${executor} returning group_id, cancel_requested
      ), waiting as (
        update runs set heartbeat_at = now()
        where group_id = (select group_id from own) and id <> ${id} and status = 'queued' and not for_workers
      )
      select cancel_requested,
        (select coalesce(sum(spent_usd), 0) from runs where group_id = own.group_id and id <> ${id}) as elsewhere
      from own`;
    if (!state) return stop(new RunStop('interrupted', 'Another process has taken the run over.'));
    if (state.cancel_requested) stop(new RunStop('cancelled', 'The run was cancelled.'));
    meter.setSpentElsewhere(state.elsewhere);
  }

  await beat();
  // A beat that fails is made up for by the next; trials are kept waiting by the store, not by this.
  const timer = setInterval(() => beat().catch(() => {}), BEAT_MS);

  return {
    async finish(status, reason) {
      const ended = status !== 'queued';
      const shown = ended ? reason : null;
      const updated = await pg()`
        update runs set status = ${status}, spent_usd = ${meter.spentUsd()},
          stop_reason = ${shown?.reason ?? null}, stop_message = ${shown && storableText(shown.message)},
          ${ended ? pg()`finished_at = now()` : pg()`executor = null, heartbeat_at = null`}
        where id = ${id} and executor = ${executor}`;
      return updated.count > 0;
    },
    async release() {
      clearInterval(timer);
      await pg()`update runs set executor = null where id = ${id} and executor = ${executor}`;
    },
  };
}
