import { graceMs } from '@/adapters/env';
import { consumeJobs } from '@/adapters/queue/consume';
import { startWorkerDatabase } from '@/services/workers/cut-off-frozen';
import { declineFor } from './decline-job';
import { HANDLERS } from './handlers';
import { createRunTaker } from './take-runs';

export async function startWorker(log: (message: string) => void): Promise<{ close(): Promise<void> }> {
  const grace = graceMs();
  await startWorkerDatabase();
  const runs = createRunTaker();
  // The queue comes first, so that a worker which cannot reach it has taken no run.
  const jobs = await consumeJobs({ ...HANDLERS, run: runs.wake }, { log, decline: declineFor(runs.worker) });
  await runs.start();
  return {
    async close() {
      await Promise.all([jobs.close(), runs.close(grace)]);
    },
  };
}
