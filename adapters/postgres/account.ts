import { existsSync, lchownSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Account {
  uid: number;
  gid: number;
}

const ROOT: Account = { uid: 0, gid: 0 };
const NOBODY: Account = { uid: 65534, gid: 65534 };
/**
 * Processes of one user can reach each other's files and memory through /proc, so the server gets a number that no
 * account has, and that trials do not use.
 */
const SERVER: Account = { uid: 60_998, gid: 60_998 };

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** `initdb`, unlike the server, refuses a user with no name. These accounts exist to own files, and run no service. */
export function namedAccount(): Account {
  const lines = existsSync('/etc/passwd') ? readFileSync('/etc/passwd', 'utf8').split('\n') : [];
  const [, , uid, gid] = lines.find((line) => /^(bin|sys):[^:]*:[1-9]/.test(line))?.split(':') ?? [];
  return uid ? { uid: Number(uid), gid: Number(gid) } : NOBODY;
}

/** Follows no link. The folder is root's meanwhile, which shuts its last owner out and has an interrupted change done again. */
export function giveTo({ uid, gid }: Account, folder: string): void {
  lchownSync(folder, ROOT.uid, ROOT.gid);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) giveTo({ uid, gid }, join(folder, entry.name));
    else lchownSync(join(folder, entry.name), uid, gid);
  }
  lchownSync(folder, uid, gid);
}

/** Postgres refuses to run as root. A folder that another user made stays theirs; 0.1.0 gave root's to `nobody`. */
export function serverAccount(folder: string): Account {
  const { uid, gid } = statSync(folder);
  const isRoots = uid === ROOT.uid || (uid === NOBODY.uid && statSync(dirname(folder)).uid === ROOT.uid);
  return isRoots ? SERVER : { uid, gid };
}

/** Whether every account can walk down to `path`. */
export function isOpenToAll(path: string): boolean {
  return (statSync(path).mode & 0o001) !== 0 && (path === dirname(path) || isOpenToAll(dirname(path)));
}
