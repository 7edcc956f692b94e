import { isAbsolute, relative, sep } from 'node:path';

/** A path as people read it: relative to `folder` if it lies inside, else as it is. */
export function shownPath(path: string, folder: string = process.cwd()): string {
  const inside = relative(folder, path);
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside.replaceAll(sep, '/') || '.';
}
