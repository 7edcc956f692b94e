const JSON_LINES_NAME = /\.(jsonl|ndjson)(\.gz|\.zstd?)?$/i;
const JSON_NAME = /\.json(\.gz|\.zstd?)?$/i;
/** Preview builds add their channel to the name. */
const OPENCODE_NAME = /(?:^|[\\/])opencode[^\\/]*\.db$/;

/** Coding agents keep their sign-ins beside their logs, and a folder that is dropped on the dashboard is uploaded. */
const SKIPPED = new Set([
  '.git',
  'node_modules',
  'auth.json',
  'mcp-auth.json',
  'oauth_creds.json',
  '.credentials.json',
]);

/** macOS puts a "._NAME" of its own beside every file that it copies to another kind of disk. */
export function isSkippedName(name: string): boolean {
  return SKIPPED.has(name) || name.startsWith('._');
}

export function isOpencodeDatabase(path: string): boolean {
  return OPENCODE_NAME.test(path);
}

export function hasImportableName(path: string): boolean {
  return JSON_LINES_NAME.test(path) || JSON_NAME.test(path) || isOpencodeDatabase(path);
}

/** A folder holds all sorts. A file with nothing known in it is at fault only if its name promised otherwise. */
export function isUnrelated(path: string, read: { recognised: number; malformed: number }): boolean {
  if (read.recognised > 0 || JSON_LINES_NAME.test(path)) return false;
  return !JSON_NAME.test(path) || read.malformed === 0;
}
