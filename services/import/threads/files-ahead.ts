import type { InputFile } from '@/adapters/files/input-files';
import { isOpencodeDatabase } from '@/core/importers/folder-files';
import { emptyFileReport } from '@/core/importers/report';
import type { CaptureSink } from '@/services/import/capture-sink';
import type { FileOptions, FileOutcome } from '@/services/import/import-file';
import type { ReadFile } from './import.thread';
import { expectInput, JOB_BYTES, JOBS_AHEAD, runJob, usesThreads } from './pool';
import { received } from './prepared';

const LARGEST_FILE = 32 * 2 ** 20;
const MOST_FILES_IN_JOB = 100;

/** Not so a pipe, a database, or a log that is held open since it is being followed. */
function suitsThread({ path, size, stamp, descriptor }: InputFile): boolean {
  return stamp !== null && descriptor === undefined && size <= LARGEST_FILE && !isOpencodeDatabase(path);
}

function inJobs(files: InputFile[]): InputFile[][] {
  const jobs: InputFile[][] = [];
  let [job, bytes]: [InputFile[], number] = [[], Infinity];
  for (const file of files) {
    if (bytes + file.size > JOB_BYTES || job.length === MOST_FILES_IN_JOB) {
      [job, bytes] = [[], 0];
      jobs.push(job);
    }
    job.push(file);
    bytes += file.size;
  }
  return jobs;
}

/** Has threads read and prepare whole files ahead of the import, which still takes them one by one, in order. */
export class FilesAhead {
  private readonly waiting: InputFile[][];
  private readonly started: { files: InputFile[]; read: Promise<(ReadFile | null)[]> }[] = [];

  constructor(
    private readonly sink: CaptureSink,
    files: InputFile[],
    private readonly options: FileOptions,
  ) {
    expectInput(files.reduce((sum, { size }) => sum + size, 0));
    const jobs = usesThreads() ? inJobs(files.filter(suitsThread)) : [];
    // One file would keep one thread busy, whereas its slices can keep them all.
    this.waiting = jobs.length > 1 ? jobs : [];
    this.startJobs();
  }

  /** Adds what a thread found in the next file to the sink. Null if the caller has to read it. */
  async take(file: InputFile): Promise<FileOutcome | null> {
    const [job] = this.started;
    const place = job?.files.indexOf(file) ?? -1;
    if (!job || place < 0) return null;
    const read = (await job.read)[place];
    if (place === job.files.length - 1) this.started.shift();
    this.startJobs();
    if (!read) return null;
    const fileReport = emptyFileReport(file.path);
    for (const stretch of read.stretches) await this.sink.add(fileReport, received(stretch), stretch.bytes);
    this.options.onBytes?.(file.size);
    return { fileReport: read.passed_over ? null : fileReport, complete: read.complete };
  }

  private startJobs(): void {
    for (const files of this.waiting.splice(0, JOBS_AHEAD - this.started.length)) {
      const read = runJob('readFiles', [this.sink.destination.threadSettings(), files, this.options.growing]);
      this.started.push({ files, read });
    }
  }
}
