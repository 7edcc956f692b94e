import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { shownPath } from './shown-path';

/** The folder itself, or anything below it. Links are not looked at. */
export function isWithin(path: string, folder: string): boolean {
  return !isAbsolute(shownPath(path, folder));
}

/** Below the folder, and not the folder itself. Both paths must have their links resolved. */
export function isBelow(path: string, folder: string): boolean {
  return path.startsWith(join(folder, sep));
}

/** Where a path would lead, with the links of the part that exists resolved. */
export async function destination(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await destination(dirname(path)), basename(path)));
}
