// What an import's threads do. None of it touches the database.
import { inChunks } from '@/adapters/files/byte-stream';
import type { InputFile } from '@/adapters/files/input-files';
import { InputReader, type ReaderCounts } from '@/core/importers/input-reader';
import { emptyFileReport } from '@/core/importers/report';
import { LineSplitter } from '@/core/importers/split/line-splitter';
import { setUpdatedTable, tableUpdatedAt } from '@/core/prices/price-table';
import type { CaptureRecord } from '@/core/records/record';
import { compress } from '@/core/storage/compress';
import { prepareLines } from '@/services/captures/prepare-lines';
import { prepareRecord } from '@/services/captures/store/prepare-record';
import type { Sink } from '@/services/import/capture-sink';
import { importFile } from '@/services/import/import-file';
import { readInput } from '@/services/import/read-input';
import { needsRootSession, type PreparedValue, type Stretch, type ThreadSettings } from './prepared';

/** A job answers all at once, so it gives up on input that holds more than this. The main thread streams that. */
const MOST = { found: 25_000, bytes: 64 * 2 ** 20 };

type Prepare = (record: CaptureRecord) => PreparedValue | null;

/** Without this, a small buffer would leave the thread with all of the larger one that it lies in. */
function ownCopy(bytes: Buffer): Buffer {
  return Buffer.from(new Uint8Array(bytes).buffer);
}

async function preparer(settings: ThreadSettings): Promise<Prepare> {
  const table = 'table' in settings ? settings.table : null;
  if ((table?.updated_at ?? null) !== tableUpdatedAt()) await setUpdatedTable(table);
  if ('send' in settings) return (record) => prepareLines(record, settings.send);
  // Captures share their blocks, so each is compressed and sent once.
  const blocks = new Map<string, { hash: string; body: Buffer }>();
  return (record) => {
    const prepared = prepareRecord(record, settings.store);
    if (!prepared || 'reason' in prepared) return prepared;
    const { capture } = prepared;
    if (capture.content) capture.content.body = ownCopy(capture.content.body);
    capture.blocks = capture.blocks.map((block) => {
      if ('text' in block && !blocks.has(block.hash))
        blocks.set(block.hash, { hash: block.hash, body: ownCopy(compress(block.text)) });
      return blocks.get(block.hash) ?? block;
    });
    return prepared;
  };
}

class GivenUp extends Error {}

/** Gives `read` a sink that prepares and lists what it finds. Null if the main thread has to read this input. */
type Collect = <Result>(
  read: (sink: Sink) => Promise<Result | null>,
) => Promise<(Result & { stretches: Stretch[] }) | null>;

function collector(prepare: Prepare): Collect {
  const total = { found: 0, bytes: 0 };
  return async (read) => {
    const stretches: Stretch[] = [];
    const add: Sink['add'] = async (_, items, bytes) => {
      total.found += items.length;
      total.bytes += bytes;
      // What a span means depends on spans that are stored.
      if (total.found > MOST.found || total.bytes > MOST.bytes || items.some((item) => 'span' in item))
        throw new GivenUp();
      const found = (items as Stretch['found']).map((item) => {
        const prepared = 'record' in item && !needsRootSession(item.record) && prepare(item.record);
        return prepared ? { line: item.line, prepared } : item;
      });
      stretches.push({ found, bytes });
    };
    try {
      const result = await read({ add, resolveSpans: async () => {} });
      return result && { ...result, stretches };
    } catch (error) {
      if (error instanceof GivenUp) return null;
      throw error;
    }
  };
}

export interface ReadFile {
  stretches: Stretch[];
  passed_over: boolean;
  complete: boolean;
}

async function readFiles(
  settings: ThreadSettings,
  files: InputFile[],
  growing?: boolean,
): Promise<(ReadFile | null)[]> {
  const collect = collector(await preparer(settings));
  const read: (ReadFile | null)[] = [];
  for (const file of files) {
    read.push(
      await collect(async (sink) => {
        const { fileReport, complete } = await importFile(sink, file, { growing });
        // The sink has the bad lines, so this is a file that broke off.
        return fileReport?.rejected_count ? null : { passed_over: fileReport === null, complete };
      }),
    );
  }
  return read;
}

export interface ReadSlice {
  stretches: Stretch[];
  counts: ReaderCounts;
}

/** Reads whole lines from the middle of an input, provided that they are capture JSONL. */
async function readSlice(settings: ThreadSettings, bytes: Uint8Array, local?: boolean): Promise<ReadSlice | null> {
  const reader = new InputReader(new LineSplitter());
  const collect = collector(await preparer(settings));
  return collect(async (sink) => {
    await readInput(sink, emptyFileReport(''), { reader, packed: false, chunks: inChunks(bytes) }, { local });
    const { line, entries, recognised, malformed } = reader;
    return reader.linesStandAlone ? { counts: { line, entries, recognised, malformed } } : null;
  });
}

/** For records that the main thread has read. The settings have all of their teams. */
async function prepareRecords(settings: ThreadSettings, records: CaptureRecord[]): Promise<PreparedValue[]> {
  return records.map(await preparer(settings)) as PreparedValue[];
}

const JOBS = { ready: async (): Promise<void> => {}, readFiles, readSlice, prepareRecords };

export type Jobs = typeof JOBS;

export default function runJob({ name, parameters }: { name: keyof Jobs; parameters: unknown[] }): Promise<unknown> {
  return Reflect.apply(JOBS[name], undefined, parameters);
}
