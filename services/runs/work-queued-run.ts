import type { Actor } from '@/core/access/actor';
import { isSkillgaugeError } from '@/core/errors';
import { dispatchRuns } from './dispatch-runs';
import { executeRun } from './execute-run';
import { settleDeadRuns } from './settle-dead-runs';
import { workerTurn } from './worker-turn';

/** A worker's turn at a run. When `shutdown` aborts, the run goes back to the queue with the trials that it has. */
export async function workQueuedRun(actor: Actor, id: string, shutdown: AbortSignal): Promise<void> {
  await workerTurn(shutdown, async (signal) => {
    try {
      await settleDeadRuns();
      await executeRun(actor, id, { signal });
    } catch (error) {
      // Why a run could not start is stored with it, and another attempt would change nothing.
      if (!isSkillgaugeError(error)) throw error;
    }
  });
  await dispatchRuns();
}
