import type { InputFile } from '@/adapters/files/input-files';
import { batchesOf } from '@/core/batches';
import { addPassedOver, addRejections, emptyReport, type FileReport, type ImportReport } from '@/core/importers/report';
import { CaptureSink } from './capture-sink';
import type { Destination } from './destination';
import { type FileOutcome, importFile } from './import-file';
import { FilesAhead } from './threads/files-ahead';

/** Files are looked up and remembered this many at a time. */
const GROUP_SIZE = 500;

export interface ImportProgress {
  bytes: number;
  total_bytes: number;
  report: ImportReport;
}

export interface ImportOptions {
  growing?: boolean;
  onProgress?: (progress: ImportProgress) => void;
  /** Reads one file in place of `importFile`. */
  read?: typeof importFile;
}

/** Imports files in order. One that was imported before and has not changed is reported without being read. */
export async function importFiles(
  destination: Destination,
  files: InputFile[],
  { growing, onProgress, read = importFile }: ImportOptions = {},
): Promise<ImportReport> {
  const report = emptyReport();
  const sink = new CaptureSink(destination, report);
  const progress = { bytes: 0, total_bytes: files.reduce((sum, file) => sum + file.size, 0), report };
  const onBytes = (bytes: number): void => {
    progress.bytes += bytes;
    onProgress?.(progress);
  };

  const unreported: [InputFile, FileOutcome][] = [];
  // A file is remembered only after its captures are committed, so an import that is killed leaves it to the next.
  const checkpoint = async (): Promise<void> => {
    await sink.drain();
    const complete = new Map<InputFile, FileReport>();
    for (const [file, outcome] of unreported.splice(0)) {
      if (outcome.fileReport) addRejections(report, outcome.fileReport);
      else addPassedOver(report, file.path);
      if (outcome.fileReport && outcome.complete) complete.set(file, outcome.fileReport);
    }
    await destination.rememberFiles?.(complete);
  };

  for (const group of batchesOf(files, GROUP_SIZE)) {
    const unchanged = await destination.recallFiles?.(group);
    const unread = group.filter((file) => !unchanged?.has(file));
    const ahead = new FilesAhead(sink, unread, { growing, onBytes });
    for (const file of group) {
      const known = unchanged?.get(file);
      if (known) {
        report.duplicates += known.accepted;
        onBytes(file.size);
      }
      const { fileReport, complete } = known
        ? { fileReport: known, complete: false }
        : ((await ahead.take(file)) ?? (await read(sink, file, { growing, onBytes })));
      unreported.push([file, { fileReport, complete }]);
      // Many files full of bad lines must not pile up.
      if (fileReport && fileReport.rejected_count > GROUP_SIZE) await checkpoint();
    }
    await checkpoint();
  }
  await destination.finish?.(report.imported);
  return report;
}
