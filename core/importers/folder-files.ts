const JSON_LINES_NAME = /\.(jsonl|ndjson)(\.gz)?$/i;
const JSON_NAME = /\.json(\.gz)?$/i;

/** macOS puts a "._NAME" of its own beside every file that it copies to another kind of disk. */
export function isSkippedName(name: string): boolean {
  return name === '.git' || name === 'node_modules' || name.startsWith('._');
}

export function hasJsonName(path: string): boolean {
  return JSON_LINES_NAME.test(path) || JSON_NAME.test(path);
}

/** A folder holds all sorts. A file with nothing known in it is at fault only if its name promised otherwise. */
export function isUnrelated(path: string, read: { recognised: number; malformed: number }): boolean {
  if (read.recognised > 0 || JSON_LINES_NAME.test(path)) return false;
  return !JSON_NAME.test(path) || read.malformed === 0;
}
