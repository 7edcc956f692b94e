import { AsyncLocalStorage } from 'node:async_hooks';
import { once, setMaxListeners } from 'node:events';
import { RunStop } from '@/core/runs/run-stop';
import { eitherSignal } from './heartbeat';

// Pauses a job between its steps that cost money. Interrupting it at any other moment would pay for a step twice.

interface PausableJob {
  isStopped(team: string): Promise<boolean>;
  pause: AbortController;
  isPausing: boolean;
  stepsUnderWay: number;
}

export const PAUSED_BY_BUDGET: RunStop = new RunStop('interrupted', "It is paused by a team's budget.");

const currentJob = new AsyncLocalStorage<PausableJob | undefined>();
let jobs = 0;

/**
 * Runs a job. Once one of its `pausable` steps is for a team that is stopped, no more of them begin, and when those under
 * way have ended the job's signal aborts as it does when its worker stops.
 */
export async function withPauses(
  isStopped: PausableJob['isStopped'],
  shutdown: AbortSignal,
  work: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const pause = new AbortController();
  setMaxListeners(0, pause.signal);
  jobs++;
  try {
    const job = { isStopped, pause, isPausing: false, stepsUnderWay: 0 };
    await currentJob.run(job, work, eitherSignal(pause.signal, shutdown));
  } catch (error) {
    if (!pause.signal.aborted) throw error;
  } finally {
    // While it is enabled, it slows every promise of the thread.
    if (--jobs === 0) currentJob.disable();
  }
}

/** Whether a step for this team would pause the job. Never so in a command. */
export async function wouldPause(team: string): Promise<boolean> {
  return (await currentJob.getStore()?.isStopped(team)) ?? false;
}

/** A step that is paid for and stored as a whole: a trial, or a model call outside one. */
export function pausable<Result>(team: string, step: () => Promise<Result>): Promise<Result> {
  const job = currentJob.getStore();
  return job ? runOrPause(job, team, step) : step();
}

async function runOrPause<Result>(job: PausableJob, team: string, step: () => Promise<Result>): Promise<Result> {
  const { pause } = job;
  function pauseIfIdle(): void {
    if (job.isPausing && job.stepsUnderWay === 0) pause.abort(PAUSED_BY_BUDGET);
  }
  if (await job.isStopped(team)) job.isPausing = true;
  if (job.isPausing) {
    pauseIfIdle();
    if (!pause.signal.aborted) await once(pause.signal, 'abort');
    throw PAUSED_BY_BUDGET;
  }
  job.stepsUnderWay++;
  try {
    // What a step does is part of it, such as a trial's call of its judge.
    return await currentJob.run(undefined, step);
  } finally {
    job.stepsUnderWay--;
    pauseIfIdle();
  }
}
