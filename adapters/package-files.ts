import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const thisFile = fileURLToPath(import.meta.url);

/** True under tsx and vitest, false in the build. Next.js gives a module that it has bundled the path of its source. */
export const RUNS_FROM_SOURCE: boolean = thisFile.endsWith('.ts') && !process.env.NEXT_RUNTIME;

/** A file or folder that ships with Skillgauge, such as `drizzle` or `skills`. */
export function packagePath(...parts: string[]): string {
  let root = dirname(thisFile);
  while (!existsSync(join(root, 'package.json')) && root !== dirname(root)) {
    root = dirname(root);
  }
  return join(root, ...parts);
}

/** The file to run for an entry, which is named by its source path less `.ts`. */
export function entryFile(entry: string): string {
  return RUNS_FROM_SOURCE ? packagePath(`${entry}.ts`) : packagePath('dist', `${entry}.js`);
}
