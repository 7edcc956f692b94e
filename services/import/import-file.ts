import type { Bytes } from '@/adapters/files/byte-stream';
import { hasSettled, type InputFile, readInputFile } from '@/adapters/files/input-files';
import { type DatabaseSource, isDatabase } from '@/adapters/files/opencode-database';
import { hasImportableName, isUnrelated } from '@/core/importers/folder-files';
import { emptyFileReport, type FileReport } from '@/core/importers/report';
import { mayHoldCaptures } from '@/core/importers/split/choose-splitter';
import type { Sink } from './capture-sink';
import { type Input, openInput, readInput } from './read-input';

export interface FileOutcome {
  /** Null for a file that was passed over. */
  fileReport: FileReport | null;
  /**
   * It was read to its end and any later change will alter its `stamp`, so the next import can skip it if that is the
   * same.
   */
  complete: boolean;
}

export interface FileOptions extends Pick<DatabaseSource, 'sessions'> {
  growing?: boolean;
  onBytes?: (bytes: number) => void;
}

async function* observed(source: Bytes, onBytes?: (bytes: number) => void): Bytes {
  for await (const chunk of source) {
    onBytes?.(chunk.length);
    yield chunk;
  }
}

export async function readFileInput(sink: Sink, file: InputFile, input: Input, growing: boolean): Promise<FileOutcome> {
  const fileReport = emptyFileReport(file.path);
  const fault = await readInput(sink, fileReport, input, { growing, local: true });
  const complete = !fault && !(growing && input.reader.unfinished);
  return { fileReport: !fault && file.in_folder && isUnrelated(file.path, input.reader) ? null : fileReport, complete };
}

export async function importFile(
  sink: Sink,
  file: InputFile,
  { growing = false, onBytes, sessions }: FileOptions,
): Promise<FileOutcome & { input?: Input }> {
  const settled = hasSettled(file, Date.now());
  const named = !file.in_folder || hasImportableName(file.path);
  const path = file.stamp === null ? undefined : file.path;
  const input = await openInput(observed(readInputFile(file), onBytes), { path, sessions, skipsDatabase: !named });
  if (!named && input.head.length > 0 && (isDatabase(input.head) || !mayHoldCaptures(input.head))) {
    // Leaving the loop closes the file.
    for await (const _ of input.chunks) break;
    return { fileReport: null, complete: false };
  }
  const { fileReport, complete } = await readFileInput(sink, file, input, growing);
  return { fileReport, complete: complete && settled, input };
}
