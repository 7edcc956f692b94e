import { buffer } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import { type InputFile, readInputFile } from '@/adapters/files/input-files';
import { isOpencodeDatabase } from '@/core/importers/folder-files';
import { HEAD_BYTES } from '@/core/importers/split/choose-splitter';
import { importFile, readFileInput } from './import-file';
import type { Input } from './read-input';

/** A followed file keeps its last calls in memory, so their number is limited. Others are read from the start again. */
const FOLLOWED_AT_MOST = 64;
const MARK_BYTES = 1024;

interface Place {
  input: Input;
  offset: number;
  /**
   * The file's first bytes and those just before `offset`. If they change, the file was rewritten and not appended to.
   */
  mark: Buffer;
}

async function markOf(file: InputFile, offset: number): Promise<Buffer> {
  const start = readInputFile({ ...file, size: Math.min(offset, MARK_BYTES) });
  const end = readInputFile({ ...file, size: offset }, Math.max(0, offset - MARK_BYTES));
  // A deleted file gives an empty result, which matches nothing. Reading the file then reports the error.
  return Promise.all([buffer(start), buffer(end)]).then(Buffer.concat, () => Buffer.alloc(0));
}

/** An `importFile` that carries on where it stopped in a file that has only grown since. */
export function followFiles(): typeof importFile {
  const places = new LRUCache<string, Place>({ max: FOLLOWED_AT_MOST });
  const sessions = new Map<string, string>();
  return async (sink, file, options) => {
    // Only the sessions that changed are read, so the report does not cover the whole file and must not be remembered.
    if (isOpencodeDatabase(file.path))
      return { ...(await importFile(sink, file, { ...options, sessions })), complete: false };
    const place = places.get(file.path);
    places.delete(file.path);
    const mark = await markOf(file, file.size);
    if (place && file.size >= place.offset && place.mark.equals(await markOf(file, place.offset))) {
      const input = { ...place.input, chunks: readInputFile(file, place.offset) };
      const { tally } = await readFileInput(sink, file, input, true);
      places.set(file.path, { input, offset: file.size, mark });
      return { tally, complete: false };
    }
    const outcome = await importFile(sink, file, options);
    const { input } = outcome;
    // How a file is split into records is decided from its first `HEAD_BYTES`, so a shorter file cannot be resumed yet.
    if (input && !input.packed && file.size >= HEAD_BYTES) places.set(file.path, { input, offset: file.size, mark });
    return outcome;
  };
}
