import { existsSync, lchownSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Account {
  uid: number;
  gid: number;
}

const ROOT: Account = { uid: 0, gid: 0 };
const NOBODY: Account = { uid: 65534, gid: 65534 };
/**
 * The embedded Postgres runs under a uid that no account has and that trials do not use. Processes that share a uid can
 * read each other's files and memory through /proc.
 */
const SERVER: Account = { uid: 60_998, gid: 60_998 };

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/**
 * The account that runs `initdb`, which refuses a uid that has no name. `bin` and `sys` have names and run no service.
 */
export function namedAccount(): Account {
  const lines = existsSync('/etc/passwd') ? readFileSync('/etc/passwd', 'utf8').split('\n') : [];
  const [, , uid, gid] = lines.find((line) => /^(bin|sys):[^:]*:[1-9]/.test(line))?.split(':') ?? [];
  return uid ? { uid: Number(uid), gid: Number(gid) } : NOBODY;
}

/**
 * Changes the owner of a folder and all in it, without following symlinks. Root owns the folder until the end, so its
 * previous owner cannot interfere, and the next start sees that an interrupted change must be repeated.
 */
export function changeOwner({ uid, gid }: Account, folder: string): void {
  lchownSync(folder, ROOT.uid, ROOT.gid);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) changeOwner({ uid, gid }, join(folder, entry.name));
    else lchownSync(join(folder, entry.name), uid, gid);
  }
  lchownSync(folder, uid, gid);
}

/**
 * The account to run Postgres as when we are root, which Postgres refuses to be. That is the folder's owner, or
 * `SERVER` if root made the folder. Version 0.1.0 gave such a folder to `nobody`.
 */
export function serverAccount(folder: string): Account {
  const { uid, gid } = statSync(folder);
  const isRoots = uid === ROOT.uid || (uid === NOBODY.uid && statSync(dirname(folder)).uid === ROOT.uid);
  return isRoots ? SERVER : { uid, gid };
}

/** Whether every account can walk down to `path`. */
export function isOpenToAll(path: string): boolean {
  return (statSync(path).mode & 0o001) !== 0 && (path === dirname(path) || isOpenToAll(dirname(path)));
}
