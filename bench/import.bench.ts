// BENCH_SCALE=0.1 runs it on a tenth of the data, where the command's start-up weighs more.
// With CORPUS_DIR, it also imports copies of the real logs there.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { formatBytes, formatCount, formatShare } from '@/core/format/number';
import { installPeer, peerEnvironment } from '@/testing/peers';
import { tempFolder } from '@/testing/temp-folder';
import { median, type Row, seconds } from './frame/results';
import { conversations, createWriter, distinctCaptures, type Generated, writeLines } from './import/generate';
import { copyClaudeLogs, writeClaudeLogs } from './import/generate-logs';
import { type Timing, withDatabase } from './import/import-database';

const MB = 2 ** 20 * Number(process.env.BENCH_SCALE ?? 1);
const ROUNDS = 3;
const MOST_TIMES_PARSING = 2.5;

const times = (ratio: number): string => `${ratio.toFixed(2)}×`;

/** Each round has a database of its own, and takes the contenders in turn. */
async function rounds<Result>(work: Parameters<typeof withDatabase<Result>>[0]): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < ROUNDS) results.push(await withDatabase(work));
  return results;
}

function generate(values: Iterable<object>, bytes: number): Generated {
  return writeLines(join(tempFolder(), 'captures.jsonl'), values, bytes);
}

function rate(timings: Timing[], lines: number): { perSecond: number; text: string } {
  const perSecond = lines / median(timings.map(({ wall }) => wall));
  const cpuMs = (1000 * median(timings.map(({ cpu }) => cpu))) / lines;
  return { perSecond, text: `${formatCount(perSecond)}/s, ${cpuMs.toFixed(2)} CPU ms each` };
}

async function* besideCopy(name: string, file: Generated, target: number, storageTarget?: number): AsyncIterable<Row> {
  const results = await rounds(async (database) => {
    const empty = await database.storedBytes();
    const ours = await database.import(file.path, { imported: file.lines });
    const imported = await database.storedBytes();
    const peer = await database.copyAsJsonb(file.path);
    return { ours, peer, ourBytes: imported - empty, peerBytes: (await database.storedBytes()) - imported };
  });
  rmSync(file.path);
  const ours = rate(
    results.map((result) => result.ours),
    file.lines,
  );
  const peer = rate(
    results.map((result) => result.peer),
    file.lines,
  );
  const ratio = ours.perSecond / peer.perSecond;
  yield {
    work: `Import, ${name}`,
    ours: ours.text,
    peer: `COPY as jsonb: ${peer.text}`,
    ratio: times(ratio),
    target: `${target}× or more`,
    met: ratio >= target,
  };
  const share = median(results.map((result) => result.ourBytes)) / file.bytes;
  yield {
    work: `Storage, ${name}`,
    ours: `${formatShare(share)} of raw`,
    peer: `jsonb: ${formatShare(median(results.map((result) => result.peerBytes)) / file.bytes)}`,
    ...(storageTarget && { target: `under ${formatShare(storageTarget)}`, met: share < storageTarget }),
  };
}

/** The least that a reader in Node can do: read each log, and parse each line. */
async function parseLines(folder: string): Promise<void> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'));
  for (const name of names) {
    for (const line of readFileSync(join(folder, name), 'utf8').split('\n')) {
      try {
        if (line) JSON.parse(line);
      } catch {
        // A real log may have two objects on one line.
      }
    }
  }
}

function besideParsing(work: string, bytes: number, results: { first: Timing; parsing: number }[]): Row {
  const [ours, peer] = [median(results.map(({ first }) => first.wall)), median(results.map(({ parsing }) => parsing))];
  const cpu = median(results.map(({ first }) => first.cpu));
  return {
    work,
    ours: `${formatBytes(bytes / ours)}/s, ${cpu.toFixed(1)} CPU s`,
    peer: `JSON.parse of each line: ${formatBytes(bytes / peer)}/s`,
    ratio: `${times(ours / peer)} the time`,
    target: `${MOST_TIMES_PARSING}× or less`,
    met: ours / peer <= MOST_TIMES_PARSING,
  };
}

async function* realLogs(corpus: string): AsyncIterable<Row> {
  const folder = tempFolder();
  const bytes = copyClaudeLogs(join(corpus, 'sessions', 'claude-code'), folder, 400 * MB);
  const results = await rounds(async (database) => ({
    first: await database.import(folder, { duplicates: 0, rejected_count: 0 }),
    parsing: await seconds(() => parseLines(folder)),
  }));
  rmSync(folder, { recursive: true });
  yield besideParsing('Import, real Claude Code logs', bytes, results);
}

async function* agentLogs(): AsyncIterable<Row> {
  const folder = tempFolder();
  const { calls, bytes } = writeClaudeLogs(createWriter(3), folder, 400 * MB);
  const ccusage = join(installPeer('ccusage@20.0.24'), '.bin', 'ccusage');
  const options = { env: peerEnvironment({ CLAUDE_CONFIG_DIR: folder }), maxBuffer: 2 ** 26 };
  const results = await rounds(async (database) => ({
    first: await database.import(folder, { imported: calls }),
    parsing: await seconds(() => parseLines(folder)),
    second: (await database.import(folder, { imported: 0, duplicates: calls })).wall,
    peer: await seconds(() => promisify(execFile)(ccusage, ['claude', 'daily', '--offline', '--json'], options)),
  }));
  rmSync(folder, { recursive: true });
  const time = (key: 'first' | 'second' | 'peer'): number =>
    median(results.map((result) => (key === 'first' ? result.first.wall : result[key])));
  yield besideParsing('Import, generated Claude Code logs', bytes, results);
  yield {
    work: 'Import, the same logs',
    ours: `${formatBytes(bytes / time('first'))}/s`,
    peer: `ccusage, which stores nothing: ${formatBytes(bytes / time('peer'))}/s`,
    ratio: times(time('peer') / time('first')),
  };
  const gain = time('first') / time('second');
  yield {
    work: `Import, the same ${formatBytes(bytes)} again`,
    ours: `${time('second').toFixed(2)} s`,
    peer: `first import: ${time('first').toFixed(2)} s`,
    ratio: times(gain),
    target: '10× or more',
    met: gain >= 10,
  };
}

async function peakMemory(bytes: number): Promise<number> {
  const { path, lines } = generate(distinctCaptures(createWriter(4)), bytes);
  const { peakBytes } = await withDatabase((database) => database.import(path, { imported: lines }));
  rmSync(path);
  return peakBytes;
}

export async function* run(): AsyncIterable<Row> {
  yield* besideCopy('8 KB captures', generate(distinctCaptures(createWriter(1)), 400 * MB), 0.8);
  yield* besideCopy('20-turn conversations', generate(conversations(createWriter(2)), 800 * MB), 2.5, 0.15);
  if (process.env.CORPUS_DIR) yield* realLogs(process.env.CORPUS_DIR);
  yield* agentLogs();
  const [small, large] = [await peakMemory(200 * MB), await peakMemory(2048 * MB)];
  yield {
    work: `Memory, importing ${formatBytes(2048 * MB)}`,
    ours: formatBytes(large),
    peer: `${formatBytes(200 * MB)}: ${formatBytes(small)}`,
    ratio: times(large / small),
    target: '1.5× or less',
    met: large / small <= 1.5,
  };
}
