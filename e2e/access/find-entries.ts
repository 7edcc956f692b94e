import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Operation } from '@/app/_server/api/operation';

/** The address of a page or a route, from its file. */
export function pathOf(file: string): string {
  return posix.dirname(file).replace(/^app|\/\([^)]*\)/g, '') || '/';
}

export function actionName(file: string, name: string): string {
  return `action ${file.replace(/^app\/|\([^)]*\)\/|(\/actions)?\.tsx?$/g, '')} ${name}`;
}

function exportsOf(source: string): string[] {
  const declared = [...source.matchAll(/^export (?:(?:async )?function|const|let) (\w+)|^export (default|\*)/gm)];
  const listed = [...source.matchAll(/^export (?:const )?\{([^}]*)\}/gm)].flatMap(([, names = '']) => names.split(','));
  return [
    ...declared.map(([, name, other]) => name ?? other),
    ...listed.map((name) => /\w+\s*$/.exec(name)?.[0]),
  ].flatMap((name) => name?.trim() ?? []);
}

/** Every way in that the source and the API's table have: `GET /api/health`, `page /costs` and `action costs saveBudget`. */
export function findEntries(root: string, operations: Pick<Operation, 'method' | 'path'>[]): string[] {
  const files = globSync('{app,components,services}/**/*.{ts,tsx}', { cwd: root, ignore: '**/*.test.ts' });
  const calls = operations.map(({ method, path }) => `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, '[$1]')}`);
  const inFiles = files.sort().flatMap((file) => {
    const source = readFileSync(join(root, file), 'utf8');
    if (/^app\/(.*\/)?page\.tsx?$/.test(file)) return `page ${pathOf(file)}`;
    if (/^app\/(.*\/)?route\.tsx?$/.test(file)) {
      return exportsOf(source).flatMap((name) => (/^[A-Z*]+$/.test(name) ? `${name} ${pathOf(file)}` : []));
    }
    return /^\s*['"]use server['"]/m.test(source) ? exportsOf(source).map((name) => actionName(file, name)) : [];
  });
  return [...inFiles, ...calls];
}
