import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { entryFile, packagePath, RUNS_FROM_SOURCE } from './package-files';

/** The arguments and variables with which Node runs one of our entries as a process, built or from source. */
export function nodeCommand(entry: string): { args: string[]; env: Record<string, string> } {
  if (!RUNS_FROM_SOURCE) return { args: [entryFile(entry)], env: {} };
  const loader = pathToFileURL(createRequire(packagePath('package.json')).resolve('tsx')).href;
  return { args: ['--import', loader, entryFile(entry)], env: { TSX_TSCONFIG_PATH: packagePath('tsconfig.json') } };
}
