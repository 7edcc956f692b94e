import { buffer } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import { type InputFile, readInputFile } from '@/adapters/files/input-files';
import { isOpencodeDatabase } from '@/core/importers/folder-files';
import { HEAD_BYTES } from '@/core/importers/split/choose-splitter';
import { importFile, readFileInput } from './import-file';
import type { Input } from './read-input';

/** A followed file keeps its last calls in memory, so their number is limited. Others are read from the start again. */
const FOLLOWED_AT_MOST = 64;
const SAMPLE_BYTES = 1024;

interface Position {
  input: Input;
  offset: number;
  /**
   * The file's first bytes and those just before `offset`. If they change, the file was rewritten and not appended to.
   */
  sample: Buffer;
}

async function sampleOf(file: InputFile, offset: number): Promise<Buffer> {
  const start = readInputFile({ ...file, size: Math.min(offset, SAMPLE_BYTES) });
  const end = readInputFile({ ...file, size: offset }, Math.max(0, offset - SAMPLE_BYTES));
  // A deleted file gives an empty result, which matches nothing. Reading the file then reports the error.
  return Promise.all([buffer(start), buffer(end)]).then(Buffer.concat, () => Buffer.alloc(0));
}

/** An `importFile` that carries on where it stopped in a file that has only grown since. */
export function followFiles(): typeof importFile {
  const positions = new LRUCache<string, Position>({ max: FOLLOWED_AT_MOST });
  const sessions = new Map<string, string>();
  return async (sink, file, options) => {
    // Only the sessions that changed are read, so the report does not cover the whole file and must not be remembered.
    if (isOpencodeDatabase(file.path))
      return { ...(await importFile(sink, file, { ...options, sessions })), complete: false };
    const position = positions.get(file.path);
    positions.delete(file.path);
    const sample = await sampleOf(file, file.size);
    if (position && file.size >= position.offset && position.sample.equals(await sampleOf(file, position.offset))) {
      const input = { ...position.input, chunks: readInputFile(file, position.offset) };
      const { fileReport } = await readFileInput(sink, file, input, true);
      positions.set(file.path, { input, offset: file.size, sample });
      return { fileReport, complete: false };
    }
    const outcome = await importFile(sink, file, options);
    const { input } = outcome;
    // How a file is split into records is decided from its first `HEAD_BYTES`, so a shorter file cannot be resumed yet.
    if (input && !input.packed && file.size >= HEAD_BYTES)
      positions.set(file.path, { input, offset: file.size, sample });
    return outcome;
  };
}
