import type { Actor } from '@/core/access/actor';
import { RunStop } from '@/core/benchmark/run-stop';
import { isSkillgaugeError } from '@/core/errors';
import { dispatchRuns } from './dispatch-runs';
import { executeRun } from './execute-run';
import { settleDeadRuns } from './settle-dead-runs';

/** A worker's turn at a run. When `shutdown` aborts, the run goes back to the queue with the trials that it has. */
export async function workQueuedRun(actor: Actor, id: string, shutdown: AbortSignal): Promise<void> {
  shutdown.throwIfAborted();
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort(new RunStop('interrupted', 'Its worker was stopped.'));
  shutdown.addEventListener('abort', interrupt);
  try {
    await settleDeadRuns();
    await executeRun(actor, id, { signal: interruption.signal });
  } catch (error) {
    // Why a run could not start is stored with it, and another attempt would change nothing.
    if (!isSkillgaugeError(error)) throw error;
  } finally {
    shutdown.removeEventListener('abort', interrupt);
  }
  shutdown.throwIfAborted();
  await dispatchRuns();
}
