import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Worker, type WorkerOptions } from 'node:worker_threads';
import { entryFile, packagePath, RUNS_FROM_SOURCE } from './package-files';

/** Starts `<entry>.ts` in a worker thread. The build picks up every file named `*.thread.ts`. */
export function startThread(entry: `${string}.thread`, options: WorkerOptions = {}): Worker {
  const file = entryFile(entry);
  if (!RUNS_FROM_SOURCE) return new Worker(file, options);
  // On Node 20 a thread inherits no module loader, so it registers its own.
  const loader = createRequire(packagePath('package.json')).resolve('tsx/esm/api');
  const script = `
    require(${JSON.stringify(loader)}).register({ tsconfig: ${JSON.stringify(packagePath('tsconfig.json'))} });
    import(${JSON.stringify(pathToFileURL(file).href)});`;
  return new Worker(script, { ...options, eval: true, execArgv: [] });
}
