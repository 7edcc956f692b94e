import { createHash, randomBytes } from 'node:crypto';
import { readdir, rename, rm, rmdir, stat, utimes } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { hasEnded } from '@/adapters/process-ended';
import { countCalls, DRAFT, makePrivateFolder, type Segment, unlessMissing } from './segment-files';

// Each gateway writes to a folder of its own, named after its machine and process. It updates the folder's modification
// time as a heartbeat, and other gateways take over the files of a folder whose heartbeat has stopped.
export const HEARTBEAT_MS = 1000;
const SILENT_MS = 5 * HEARTBEAT_MS;
const MACHINE = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

export function newOwnerFolder(root: string): string {
  return join(root, `${MACHINE}-${process.pid}-${randomBytes(4).toString('hex')}`);
}

export async function sendHeartbeat(folder: string): Promise<void> {
  await makePrivateFolder(folder);
  const now = new Date();
  await utimes(folder, now, now);
}

/** Backdates the heartbeat, so that the next gateway takes over the remaining files without waiting. */
export async function abandon(folder: string): Promise<void> {
  await unlessMissing(utimes(folder, 0, 0));
  await removeIfEmpty(folder);
}

function removeIfEmpty(folder: string): Promise<void> {
  return rmdir(folder).catch(() => undefined);
}

function hasExited(owner: string): boolean {
  const [machine, pid] = owner.split('-');
  return machine === MACHINE && hasEnded(Number(pid));
}

/** Whether a folder's gateway is dead. The heartbeat covers a process id that was reused, or is another container's. */
async function isOrphaned(root: string, owner: string): Promise<boolean> {
  const found = await unlessMissing(stat(join(root, owner)));
  return found?.isDirectory() === true && (hasExited(owner) || Date.now() - found.mtimeMs > SILENT_MS);
}

/**
 * Moves the segments of dead gateways under `root` into `folder`. Renaming is atomic, so only one gateway gets each.
 */
export async function* adoptOrphans(root: string, folder: string): AsyncGenerator<Segment> {
  for (const owner of await readdir(root)) {
    const orphan = join(root, owner);
    if (orphan === folder || !(await isOrphaned(root, owner))) continue;
    for (const name of (await unlessMissing(readdir(orphan))) ?? []) {
      if (name.endsWith(DRAFT)) await rm(join(orphan, name), { force: true });
      const calls = await countCalls(join(orphan, name));
      if (calls === null) continue;
      const path = join(folder, name);
      const moved = await unlessMissing(rename(join(orphan, name), path).then(() => stat(path)));
      if (moved) yield { path, calls, bytes: moved.size };
    }
    await removeIfEmpty(orphan);
  }
}
