import { lchownSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Account {
  uid: number;
  gid: number;
}

const NOBODY: Account = { uid: 65534, gid: 65534 };

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** Postgres refuses to run as root. Gives `folder` to an unprivileged account, unless one owns it already. */
export function handOver(folder: string): Account {
  const { uid, gid } = statSync(folder);
  if (uid !== 0) return { uid, gid };
  // The folder itself goes last, so that an interrupted hand-over is done again.
  for (const name of [...readdirSync(folder, { recursive: true, encoding: 'utf8' }), '.']) {
    lchownSync(join(folder, name), NOBODY.uid, NOBODY.gid);
  }
  return NOBODY;
}

/** Whether every account can walk down to `path`. */
export function isOpenToAll(path: string): boolean {
  return (statSync(path).mode & 0o001) !== 0 && (path === dirname(path) || isOpenToAll(dirname(path)));
}
