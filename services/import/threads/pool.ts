import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import type Pool from 'tinypool';
import { threadScript } from '@/adapters/threads';
import type { Jobs } from './import.thread';

/** With more than this, threads would only wait for the commits, which go one at a time. */
const MOST_THREADS = 6;
/** One core is left to the main thread, the database, and V8, which compiles the same code anew for each thread. */
const THREADS = Math.min(availableParallelism() - 1, MOST_THREADS);
/** A thread holds its next job while it works on one, so that it never waits for the main thread. */
const JOBS_IN_THREAD = 2;
/** Less input than this is done before threads could have started and warmed up. */
const WORTH_THREADS = 16 * 2 ** 20;
const IDLE_MS = 10_000;

/** The input of one job. It is large so that a thread sees a conversation's messages repeat, and stores them once. */
export const JOB_BYTES = 4 * 2 ** 20;
/** How many jobs an import keeps under way or waiting to be stored, which bounds its memory. */
export const JOBS_AHEAD: number = JOBS_IN_THREAD * THREADS + 2;

type Awaitables<List extends unknown[]> = { [Place in keyof List]: List[Place] | Promise<List[Place]> };

let pool: Promise<Pool> | undefined;
let running = 0;
let recentBytes = 0;
let inUse = false;
let idle: NodeJS.Timeout | undefined;

async function start(): Promise<Pool> {
  const script = threadScript('services/import/threads/import.thread');
  // It is not bundled, since it starts its threads from a file that lies beside it.
  const { Tinypool } = await import(/* turbopackIgnore: true */ 'tinypool');
  const sizes = { minThreads: THREADS, maxThreads: THREADS, concurrentTasksPerWorker: JOBS_IN_THREAD };
  const threads = new Tinypool({ ...script, ...sizes, useAtomics: false });
  // A thread that cannot start would leave the queued jobs waiting. Stopping makes them fail.
  return threads.on('error', () => stopThreads().catch(() => {}));
}

/** Ends the threads, if there are any. Another large import starts them again. */
export async function stopThreads(): Promise<void> {
  const stopping = pool;
  clearTimeout(idle);
  [pool, recentBytes, inUse] = [undefined, 0, false];
  await (await stopping)?.destroy();
}

function stopWhenIdle(): void {
  clearTimeout(idle);
  idle = setTimeout(() => running === 0 && stopThreads().catch(() => {}), IDLE_MS).unref();
}

/** Runs a job in one of the threads that this process's imports share. */
export function runJob<Name extends keyof Jobs>(
  name: Name,
  input: Awaitables<Parameters<Jobs[Name]>>,
): ReturnType<Jobs[Name]> {
  pool ??= start();
  running++;
  const result = Promise.all([pool, ...input])
    .then(([threads, ...parameters]) => threads.run({ name, parameters }))
    .finally(() => {
      running--;
      stopWhenIdle();
    });
  // A failure is reported when this job's turn comes, and must not count as unhandled until then.
  result.catch(() => {});
  return result as ReturnType<Jobs[Name]>;
}

export function usesThreads(): boolean {
  return inUse;
}

/** Tells of input that is about to be read. If it is large, threads are used from its start. */
export function expectInput(bytes: number): void {
  if (bytes < WORTH_THREADS) return;
  // Real logs have so many shapes that V8 keeps optimising the same code again. With less inlining, each time costs less.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  if (THREADS === 0) return;
  inUse = true;
  stopWhenIdle();
}

/**
 * Counts input that has been read without threads: a stream of unknown length, or one of a series of uploads. Once there
 * has been enough, threads start. They are used when they are ready, so that input which ends soon never waits for them.
 */
export function countInput(bytes: number): void {
  recentBytes += bytes;
  stopWhenIdle();
  if (THREADS === 0 || pool || recentBytes < WORTH_THREADS) return;
  const use = (): void => {
    inUse = pool !== undefined;
  };
  // If threads cannot start, the next job reports why.
  runJob('ready', []).then(use, use);
}
