import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { hasSettled, type InputFile, listInputFiles, STANDARD_INPUT } from '@/adapters/files/input-files';
import { KEY_PAUSED } from '@/core/access/personal-key';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import { type ImportReport, LISTED_AT_MOST } from '@/core/importers/report';
import type { Destination } from './destination';
import { followFiles } from './follow-files';
import { type ImportProgress, importFiles } from './import-files';
import { RotatedFiles } from './rotated-files';

export interface WatchOptions {
  signal: AbortSignal;
  /** Called after the first round, and after each one in which a file had changed. */
  onReport: (report: ImportReport) => void;
  /** Called when storing begins to fail. The same files are tried again, at ever longer intervals. */
  onOutage: (error: unknown) => void;
  onProgress?: (progress: ImportProgress) => void;
  intervalMs?: number;
}

/** In an outage the interval doubles up to this many times its length, since each try reads the files from their start. */
const SLOWEST = 30;

/** An unknown error in the first round is more likely a fault than an outage. */
function mayPass(error: unknown, isFirstRound: boolean): boolean {
  if (!isSkillgaugeError(error)) return !isFirstRound;
  return error.code === 'unavailable' || error.message.includes(KEY_PAUSED);
}

/** Leaves out rejections that were already reported, which a file that is read from its start again would repeat. */
function withNewRejections(report: ImportReport, reported: LRUCache<string, true>): ImportReport {
  const rejected = report.rejected.filter((rejection) => !reported.has(JSON.stringify(rejection)));
  for (const rejection of rejected) reported.set(JSON.stringify(rejection), true);
  return { ...report, rejected, rejected_count: report.rejected_count - report.rejected.length + rejected.length };
}

/**
 * Follows paths, or the files that a function lists. It polls, since file system events are lost on network disks and
 * run out on large trees. Resolves when aborted.
 */
export async function watchPaths(
  destination: Destination,
  paths: string[] | (() => InputFile[]),
  { signal, onReport, onOutage, onProgress, intervalMs = 1000 }: WatchOptions,
): Promise<void> {
  if (Array.isArray(paths) && paths.includes(STANDARD_INPUT))
    throw new SkillgaugeError('invalid', '--watch cannot follow standard input.');
  const reported = new LRUCache<string, true>({ max: LISTED_AT_MOST });
  let read = followFiles();
  let stamps: Map<string, InputFile['stamp']> | undefined;
  let failures = 0;
  const rotations = new RotatedFiles();
  try {
    while (!signal.aborted) {
      const now = Date.now();
      const listed = Array.isArray(paths) ? listInputFiles(paths, stamps !== undefined) : paths();
      const { files, rotated } = rotations.track(listed, now);
      // A file that is being written this instant is read now, and once more in the next round.
      const seen = new Map(files.map((file) => [file.path, hasSettled(file, now) ? file.stamp : file.stamp && '']));
      const changed = [...rotated, ...files.filter((file) => stamps?.get(file.path) !== file.stamp)];
      try {
        if (!stamps || changed.length > 0) {
          const report = await importFiles(destination, changed, { growing: true, read, onProgress });
          onReport(withNewRejections(report, reported));
        }
        rotations.noteStored(changed);
        stamps = seen;
        failures = 0;
      } catch (error) {
        if (!mayPass(error, !stamps)) throw error;
        // The saved offsets are past what was stored, so they are discarded and the files are read from the start.
        read = followFiles();
        if (failures++ === 0) onOutage(error);
      }
      await sleep(intervalMs * Math.min(2 ** failures, SLOWEST), undefined, { signal }).catch(() => {});
    }
  } finally {
    rotations.close();
  }
}
