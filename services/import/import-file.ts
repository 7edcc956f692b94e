import type { Bytes } from '@/adapters/files/byte-stream';
import { hasSettled, type InputFile, readInputFile } from '@/adapters/files/input-files';
import { emptyTally, type Tally } from '@/core/importers/report';
import { mayHoldCaptures } from '@/core/importers/split/choose-splitter';
import type { CaptureSink } from './capture-sink';
import { type Input, openInput, readInput } from './read-input';

export interface FileOutcome {
  /** Null for a file that was passed over. */
  tally: Tally | null;
  /** It was read to its end, and its stamp will tell any later change. */
  complete: boolean;
}

export interface FileOptions {
  growing?: boolean;
  onBytes?: (bytes: number) => void;
}

const JSON_LINES_NAME = /\.(jsonl|ndjson)(\.gz)?$/i;
const JSON_NAME = /\.json(\.gz)?$/i;

export async function* observed(source: Bytes, onBytes?: (bytes: number) => void): Bytes {
  for await (const chunk of source) {
    onBytes?.(chunk.length);
    yield chunk;
  }
}

/** A folder holds all sorts. A file with nothing known in it is at fault only if its name promised otherwise. */
function isUnrelated({ path, in_folder }: InputFile, { reader }: Input): boolean {
  if (!in_folder || reader.recognised > 0 || JSON_LINES_NAME.test(path)) return false;
  return !JSON_NAME.test(path) || reader.malformed === 0;
}

export async function readFileInput(
  sink: CaptureSink,
  file: InputFile,
  input: Input,
  growing: boolean,
): Promise<FileOutcome> {
  const tally = emptyTally(file.path);
  const fault = await readInput(sink, tally, input, { growing });
  const complete = !fault && !(growing && input.reader.unfinished);
  return { tally: !fault && isUnrelated(file, input) ? null : tally, complete };
}

export async function importFile(
  sink: CaptureSink,
  file: InputFile,
  { growing = false, onBytes }: FileOptions,
): Promise<FileOutcome & { input?: Input }> {
  const settled = hasSettled(file, Date.now());
  const input = await openInput(observed(readInputFile(file), onBytes));
  const named = !file.in_folder || JSON_LINES_NAME.test(file.path) || JSON_NAME.test(file.path);
  if (!named && input.head.length > 0 && !mayHoldCaptures(input.head)) {
    // Leaving the loop closes the file.
    for await (const _ of input.chunks) break;
    return { tally: null, complete: false };
  }
  const { tally, complete } = await readFileInput(sink, file, input, growing);
  return { tally, complete: complete && settled, input };
}
