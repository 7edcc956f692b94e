import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { graceMs, lockMs } from '@/adapters/env';
import { logFault } from '@/adapters/log';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { isDatabaseDown } from '@/core/database-errors';
import { checkStoppingBudgets } from '@/services/budgets/stopping-budgets';
import { createOpenRuns } from '@/services/running/jobs/open-runs';
import { keepBeating } from '@/services/tasks/heartbeat';
import { consumeJobs, type JobConsumer } from '@/services/tasks/queue/consume';
import type { JobHandlers, JobName } from '@/services/tasks/queue/jobs';
import type { WorkerIdentity } from '@/services/tasks/queue/process-job';
import {
  cutOffFrozenWorkers,
  hasOtherWorkers,
  markAlive,
  markGone,
  startWorkerDatabase,
} from '@/services/tasks/workers';
import { createHandlers, type Handlers } from './handlers';

/** The next sweep or start makes up for what the database has missed. */
function unlessOutage(error: unknown): void {
  if (!isDatabaseDown(error)) logFault(error);
}

/** Adds a job for all that Postgres says is unfinished. The queue drops those that it has already. */
async function keepSweeping(handlers: Handlers, jobs: JobConsumer, signal: AbortSignal): Promise<void> {
  do {
    for (const [name, { unfinished }] of Object.entries(handlers)) {
      const payloads = signal.aborted ? [] : await unfinished?.().catch(unlessOutage);
      // The consumer itself reports a queue that is down.
      if (payloads?.length) await jobs.add(name as JobName, payloads).catch(() => {});
    }
  } while (await sleep(lockMs() / 2, true, { signal }).catch(() => false));
}

export async function startWorker(log: WorkerIdentity['log']): Promise<{ close(graceMs?: number): Promise<void> }> {
  const defaultGraceMs = graceMs();
  await startWorkerDatabase();
  const id = randomUUID();
  const openRuns = createOpenRuns(LOCAL_ACTOR, id);
  const handlers = createHandlers(openRuns);
  const work = Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [name, handler.work]));
  const jobs = await consumeJobs(work as JobHandlers, { id, log, hasOthers: hasOtherWorkers });
  await markAlive(id);
  const stopBeating = keepBeating(() => Promise.all([markAlive(id), cutOffFrozenWorkers(), checkStoppingBudgets()]));
  const closing = new AbortController();
  void keepSweeping(handlers, jobs, closing.signal);
  return {
    async close(grace = defaultGraceMs) {
      closing.abort();
      stopBeating();
      await Promise.all([markGone(id).catch(unlessOutage), jobs.close(openRuns.close(grace))]);
    },
  };
}
