import { type Bytes, withHead } from '@/adapters/files/byte-stream';
import { type DatabaseSource, isDatabase, opencodeLines } from '@/adapters/files/opencode-database';
import { unpack } from '@/adapters/files/unpack';
import { repositoryAt } from '@/adapters/git/repository-at';
import { isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';
import type { Found, Importer } from '@/core/importers/importer';
import { allImporters, guardAgainstBombs, InputReader } from '@/core/importers/input-reader';
import { checkoutIn, projectLabels } from '@/core/importers/logs/checkout';
import { type FileReport, LISTED_AT_MOST, reject } from '@/core/importers/report';
import { chooseSplitter, HEAD_BYTES } from '@/core/importers/split/choose-splitter';
import { LineSplitter } from '@/core/importers/split/line-splitter';
import type { Sink } from './capture-sink';
import { SliceReader } from './threads/slice-reader';

export interface Input {
  reader: InputReader;
  head: Buffer;
  /** `chunks` are decompressed or converted, so reading cannot resume at an offset in the file. */
  packed: boolean;
  chunks: Bytes;
}

export interface ReadOptions {
  /** More may be written to it, so a half-written end is no fault. */
  growing?: boolean;
  /** In bytes, once unpacked. */
  limit?: number;
  /** It is read on its owner's machine, where the folders that it names may be. An upload's are never looked at. */
  local?: boolean;
}

export interface OpenOptions extends DatabaseSource {
  /** The formats to take, if not all. */
  importers?: Importer[];
  /** What it is called, where it has no `path`. */
  name?: string;
  /** Leaves a database unread. */
  skipsDatabase?: boolean;
}

export async function openInput(source: Bytes, options: OpenOptions = {}): Promise<Input> {
  const { importers, skipsDatabase, path, name = path, sessions } = options;
  const { packed, chunks: plain } = await unpack(source);
  const { head, chunks } = await withHead(plain, HEAD_BYTES);
  if (isDatabase(head) && !importers && !skipsDatabase) {
    const lines = opencodeLines(chunks, { path: packed ? undefined : path, sessions });
    return { reader: new InputReader(new LineSplitter()), head, packed: true, chunks: lines };
  }
  return { reader: new InputReader(chooseSplitter(head), importers ?? allImporters(name)), head, packed, chunks };
}

/**
 * Yields an error in reading instead of throwing it, so that it ends only this input. An error in storing ends the
 * import.
 */
async function* guarded(
  { reader, packed, chunks }: Omit<Input, 'head'>,
  limit: number,
): AsyncIterable<Uint8Array | SkillgaugeError> {
  const checkProgress = guardAgainstBombs(reader);
  let total = 0;
  try {
    for await (const chunk of chunks) {
      total += chunk.length;
      if (total > limit) {
        throw new SkillgaugeError('too_large', `Larger than the limit of ${limit / 2 ** 30} GB once unpacked.`);
      }
      yield chunk;
      if (packed) checkProgress(chunk.length);
    }
  } catch (error) {
    yield isSkillgaugeError(error) ? error : new SkillgaugeError('invalid', `Reading failed: ${messageOf(error)}.`);
  }
}

/** Names the project of each logged call after its repository, where the log does not say and the folder still exists. */
async function withRepositories(found: Found[]): Promise<Found[]> {
  for (const item of found) {
    // An export's lines have been through this, and may have been labelled since.
    if (!('record' in item) || item.record.team !== undefined) continue;
    const checkout = checkoutIn(item.record);
    const repository = checkout && !checkout.repository && (await repositoryAt(checkout.folder));
    if (repository) Object.assign(item.record, projectLabels({ ...checkout, repository }));
  }
  return found;
}

/** Reads an input into the sink. If it breaks off, what came before is kept, and the fault is noted and returned. */
export async function readInput(
  sink: Sink,
  fileReport: FileReport,
  input: Omit<Input, 'head'>,
  { growing = false, limit = Infinity, local }: ReadOptions = {},
): Promise<SkillgaugeError | null> {
  const { reader } = input;
  const add = async (found: Found[], bytes: number): Promise<void> =>
    sink.add(fileReport, local ? await withRepositories(found) : found, bytes);
  const slices = new SliceReader(reader, {
    read: (bytes) => add(reader.push(bytes), bytes.length),
    add: (found, bytes) => sink.add(fileReport, found, bytes),
    settings: sink.destination?.threadSettings,
    local,
  });
  let fault: SkillgaugeError | null = null;
  for await (const chunk of guarded(input, limit)) {
    if (chunk instanceof Uint8Array) await slices.push(chunk);
    else fault = chunk;
  }
  await slices.flush();
  await add(reader.finish(growing || fault !== null), 0);
  await sink.resolveSpans(fileReport);
  if (fault) {
    const kept = reader.recognised > 0 ? 'The captures before this line were kept.' : 'Nothing was kept.';
    // It matters more than any bad line, so it is listed even if the list is full.
    fileReport.rejected.length = Math.min(fileReport.rejected.length, LISTED_AT_MOST - 1);
    reject(fileReport, { line: reader.line, reason: `${fault.message} ${kept}` });
  }
  return fault;
}
