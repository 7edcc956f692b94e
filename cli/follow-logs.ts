import type { InputFile } from '@/adapters/files/input-files';
import { messageOf } from '@/core/errors';
import { addReport, emptyReport, type ImportReport } from '@/core/importers/report';
import type { Destination } from '@/services/import/destination';
import { watchPaths } from '@/services/import/watch-paths';
import { interruptSignal } from './interrupt';
import { note, progressLine } from './output';
import { describeImport, describeProgress } from './reporters/import';

interface FollowOptions {
  /** Called once, when what was there at the start has been stored. */
  onCaughtUp: () => void;
  /** After that, tell only of lines that were rejected. */
  quiet?: boolean;
}

/** Imports files and keeps following them, until Ctrl-C. */
export async function followLogs(
  destination: Destination,
  paths: string[] | (() => InputFile[]),
  { onCaughtUp, quiet = false }: FollowOptions,
): Promise<ImportReport> {
  const total = emptyReport();
  const line = progressLine();
  let first = true;
  await watchPaths(destination, paths, {
    signal: interruptSignal(),
    onProgress: (progress) => line.show(() => describeProgress(progress)),
    onReport(round) {
      addReport(total, round);
      if (first) line.clear();
      if (first || round.rejected_count > 0 || (round.imported > 0 && !quiet)) note(describeImport(round));
      if (first) onCaughtUp();
      first = false;
    },
    onOutage(error) {
      line.clear();
      note(`Could not store, and will keep trying: ${messageOf(error)}`);
    },
  });
  return total;
}
