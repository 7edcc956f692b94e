import { RunStop } from '@/core/benchmark/run-stop';

/** Does a job's work with a signal that says `interrupted` once the worker stops, and then rejects, so that the job is requeued. */
export async function workerTurn(
  shutdown: AbortSignal,
  work: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  shutdown.throwIfAborted();
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort(new RunStop('interrupted', 'Its worker was stopped.'));
  shutdown.addEventListener('abort', interrupt);
  await work(interruption.signal).finally(() => shutdown.removeEventListener('abort', interrupt));
  shutdown.throwIfAborted();
}
