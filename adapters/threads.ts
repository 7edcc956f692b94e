import { Worker, type WorkerOptions } from 'node:worker_threads';
import { entryFile, packagePath, RUNS_FROM_SOURCE } from './package-files';

/** The file and the options that run `<entry>.ts` in a worker thread. The build picks up every file named `*.thread.ts`. */
export function threadScript(entry: `${string}.thread`): { filename: string; argv?: string[]; execArgv?: string[] } {
  const file = entryFile(entry);
  if (!RUNS_FROM_SOURCE) return { filename: file };
  return { filename: packagePath('scripts', 'source-thread.mjs'), argv: [file], execArgv: [] };
}

export function startThread(entry: `${string}.thread`, options: WorkerOptions = {}): Worker {
  const { filename, ...fromSource } = threadScript(entry);
  return new Worker(filename, { ...options, ...fromSource });
}
