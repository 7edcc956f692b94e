import { setTimeout as sleep } from 'node:timers/promises';
import { hasSettled, type InputFile, listInputFiles, STANDARD_INPUT } from '@/adapters/files/input-files';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import type { ImportReport } from '@/core/importers/report';
import type { Destination } from './destination';
import { followFiles } from './follow-files';
import { importFiles } from './import-files';

export interface WatchOptions {
  signal: AbortSignal;
  /** Called after the first round, and after each one in which a file had changed. */
  onReport: (report: ImportReport) => void;
  /** Called when storing fails after a first good round. The same files are tried again in the next. */
  onOutage: (error: unknown) => void;
  intervalMs?: number;
}

/** Polls, since file system events are lost on network disks and run out on large trees. Resolves when aborted. */
export async function watchPaths(
  destination: Destination,
  paths: string[],
  { signal, onReport, onOutage, intervalMs = 1000 }: WatchOptions,
): Promise<void> {
  if (paths.includes(STANDARD_INPUT)) throw new SkillgaugeError('invalid', '--watch cannot follow standard input.');
  let read = followFiles();
  let stamps: Map<string, InputFile['stamp']> | undefined;
  while (!signal.aborted) {
    const now = Date.now();
    const files = listInputFiles(paths, stamps !== undefined);
    // A file that is being written this instant is read now, and once more in the next round.
    const seen = new Map(files.map((file) => [file.path, hasSettled(file, now) ? file.stamp : file.stamp && '']));
    const changed = files.filter((file) => stamps?.get(file.path) !== file.stamp);
    try {
      if (!stamps || changed.length > 0) onReport(await importFiles(destination, changed, { growing: true, read }));
      stamps = seen;
    } catch (error) {
      if (!stamps || (isSkillgaugeError(error) && error.code !== 'unavailable')) throw error;
      // The readers are ahead of what was stored.
      read = followFiles();
      onOutage(error);
    }
    await sleep(intervalMs, undefined, { signal }).catch(() => {});
  }
}
