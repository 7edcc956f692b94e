import { open, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { blankFrame, decodeFrames, type Frame } from './frames';
import { callsInSegment, unlessMissing } from './segment-files';
import { spoolRoot } from './spool-root';

/** Every gateway's segments in this data folder that are bound for the database, oldest first. */
export async function waitingSegments(): Promise<string[]> {
  const root = spoolRoot(undefined);
  const paths: string[] = [];
  for (const owner of (await unlessMissing(readdir(root, { withFileTypes: true }))) ?? []) {
    const names = owner.isDirectory() ? await unlessMissing(readdir(join(root, owner.name))) : null;
    for (const name of names ?? []) if (callsInSegment(name) !== null) paths.push(join(root, owner.name, name));
  }
  return paths.sort((a, b) => (basename(a) < basename(b) ? -1 : 1));
}

/**
 * Overwrites the calls that `choose` picks with zeros. It writes in place, since the gateway that owns the segment may
 * move or delete the file at any moment.
 */
export async function blankCalls(path: string, choose: (frames: Frame[]) => Promise<Frame[]>): Promise<void> {
  const file = await unlessMissing(open(path, 'r+'));
  if (!file) return;
  try {
    const data = await file.readFile();
    for (const frame of await choose(decodeFrames(data).frames)) {
      const { start, pieces } = blankFrame(data, frame);
      await file.writev(pieces, start);
    }
  } finally {
    await file.close();
  }
}
