import { Worker, type WorkerOptions } from 'node:worker_threads';
import { entryFile, packagePath, RUNS_FROM_SOURCE } from './package-files';

/** Starts `<entry>.ts` in a worker thread. The build picks up every file named `*.thread.ts`. */
export function startThread(entry: `${string}.thread`, options: WorkerOptions = {}): Worker {
  const file = entryFile(entry);
  if (!RUNS_FROM_SOURCE) return new Worker(file, options);
  return new Worker(packagePath('scripts', 'source-thread.mjs'), { ...options, argv: [file], execArgv: [] });
}
