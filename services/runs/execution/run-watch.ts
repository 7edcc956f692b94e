import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import pLimit from 'p-limit';
import { RunStop } from '@/core/runs/run-stop';
import { addSpend, NOTHING_SPENT, type Spend } from '@/core/runs/spend';
import type { SpendingMeter } from '@/core/runs/spending-meter';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { openMeter } from '@/services/runs/metered-call';
import { GROUP_SPENT, hasExecutor, type RunRow } from '@/services/runs/run-rows';
import { keepGroupWaiting, workersOnRun } from '@/services/runs/settle-dead-runs';
import { eitherSignal, keepBeating, retryForAMinute } from '@/services/tasks/heartbeat';

export const CANCELLED: RunStop = new RunStop('cancelled', 'The run was cancelled.');

/** One process's heartbeat, spending meter and stop signal for a run that it works on. */
export interface RunWatch {
  executor: string;
  /** Aborts on a cancel, when the run has got another executor, and with `stop`. */
  signal: AbortSignal;
  stop(reason: RunStop): void;
  /** Why no further trial may start, if so. */
  stopped(): RunStop | null;
  meter: SpendingMeter;
  /** After a batch, does at once what is otherwise done every second. */
  reportProgress(): Promise<void>;
  close(): Promise<unknown>;
  /** For a worker that is done with a run which is not: it is `queued` again if no other worker is on it. */
  leave(): Promise<unknown>;
}

interface WatchOptions {
  /** Cancels the run. Aborted with a `RunStop`, it ends the run for that reason instead. */
  signal?: AbortSignal;
  /** Counts among the run's workers while it is busy with it. */
  worker?: { id: string; isBusy(): boolean };
}

export function addToRun(id: string, { spent_usd, unpriced_tokens }: Spend): Promise<unknown> {
  const total = sql`coalesce(${runs.spent_usd}, 0)::numeric + ${spent_usd}::numeric`;
  return db()
    .update(runs)
    .set({
      spent_usd: spent_usd === null ? undefined : total,
      unpriced_tokens: sql`${runs.unpriced_tokens} + ${unpriced_tokens}`,
    })
    .where(eq(runs.id, id));
}

/**
 * Once a second, adds what this process has spent to the run and shows that it is alive, and learns of a cancel and of
 * what others have spent under the same cap.
 */
export async function watchRun(run: RunRow, executor: string, options: WatchOptions): Promise<RunWatch> {
  const { worker } = options;
  const meter = await openMeter({ max_cost_usd: run.max_cost_usd });
  const stopper = new AbortController();
  const stop = (reason: RunStop): void => stopper.abort(reason);
  const signal = eitherSignal(stopper.signal, options.signal);
  const inTurn = pLimit(1);
  let booked: Spend = NOTHING_SPENT;

  function heartbeatColumns(): PgUpdateSetSource<typeof runs> {
    if (worker && !worker.isBusy()) return { workers: sql`${runs.workers} - ${worker.id}::text` };
    return {
      heartbeat_at: sql`now()`,
      workers: worker && sql`${runs.workers} || jsonb_build_object(${worker.id}::text, now())`,
      // This also takes back a run that was settled as dead while the process, or the database, was held up.
      status: sql`case when finished_at is null and not cancel_requested then 'running' else status end`,
    };
  }

  async function sync(progress_at?: SQL): Promise<void> {
    const spent = meter.spent();
    if (spent.spent_usd !== booked.spent_usd || spent.unpriced_tokens !== booked.unpriced_tokens)
      await addToRun(run.id, addSpend(spent, booked, -1));
    booked = spent;
    const [row] = await db()
      .update(runs)
      .set({ ...heartbeatColumns(), progress_at })
      .where(hasExecutor(run.id, executor))
      .returning({ cancel_requested: runs.cancel_requested, group_spent: GROUP_SPENT });
    if (!row) return stop(new RunStop('interrupted', 'Another process has taken the run over.'));
    if (row.cancel_requested) stop(CANCELLED);
    meter.setSpentElsewhere(addSpend(row.group_spent, booked, -1));
    if (!run.for_workers) await keepGroupWaiting(run);
  }

  /** Batches that end together share one report. */
  let nextReport: Promise<void> | null = null;
  function report(): Promise<void> {
    nextReport ??= inTurn(() => {
      nextReport = null;
      return sync(sql`now()`);
    });
    return nextReport;
  }

  await sync();
  const stopBeating = keepBeating(() => inTurn(sync));
  return {
    executor,
    signal,
    stop,
    stopped: () => (!signal.aborted ? meter.refusal() : signal.reason instanceof RunStop ? signal.reason : CANCELLED),
    meter,
    reportProgress: () => retryForAMinute(report),
    close() {
      stopBeating();
      return inTurn(() => {});
    },
    async leave() {
      const own = hasExecutor(run.id, executor);
      await db()
        .update(runs)
        .set({ workers: sql`${runs.workers} - ${worker?.id}::text` })
        .where(own);
      const isUnattended = and(
        own,
        eq(runs.status, 'running'),
        eq(runs.cancel_requested, false),
        eq(workersOnRun(), 0),
      );
      await db().update(runs).set({ status: 'queued', heartbeat_at: null }).where(isUnattended);
    },
  };
}
