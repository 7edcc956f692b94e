// BENCH_KEEP names a folder in which the filled installs are kept for the next run. BENCH_ONLY, a pattern, picks rows.
import { resolve } from 'node:path';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import { pg } from '@/db/client';
import { getFindings } from '@/services/context/get-findings';
import { tempFolder } from '@/testing/temp-folder';
import { median, type Row, seconds } from './frame/results';
import { COMMANDS, everyUrl } from './reads/cases';
import { fillInstalls, inInstall } from './reads/fill';
import { type Reader, startReader } from './reads/reader';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);
const ONLY = new RegExp(process.env.BENCH_ONLY ?? '');
const MOST_SCRIPT_BYTES = 300_000;

type Times = Record<'first' | 'written' | 'again', number[]>;

/** The first read of all, then in each round one straight after a write and one more, on the two installs in turn. */
async function compare(
  work: string,
  readers: Reader[],
  rounds: number,
  read: (reader: Reader) => Promise<number>,
  write: (reader: Reader) => Promise<void>,
): Promise<Row> {
  const installs = readers.map((reader) => ({ reader, times: { first: [], written: [], again: [] } as Times }));
  try {
    for (const { reader, times } of installs) times.first.push(await read(reader));
    for (let round = 0; round < rounds; round++) {
      for (const { reader, times } of installs) {
        await write(reader);
        times.written.push(await read(reader));
        times.again.push(await read(reader));
      }
    }
  } catch (error) {
    console.error(error);
    return { work, ours: `failed: ${messageOf(error).slice(0, 30)}`, met: false };
  }
  const [small = [], large = []] = installs.map(({ times }) => Object.values(times).map((all) => median(all) * 1000));
  const ratios = large.map((ms, index) => ms / (small[index] ?? 0));
  const shown = (times: number[]): string => `${times.map(Math.round).join(' / ')} ms`;
  return {
    work,
    ours: shown(large),
    peer: shown(small),
    ratio: `${ratios.map((ratio) => ratio.toFixed(1)).join(' / ')}×`,
    target: '2×',
    // The first read is one sample, and includes loading the route's code.
    met: ratios.slice(1).every((ratio) => ratio <= 2),
  };
}

/** Makes the context audits that a worker keeps, from nothing. The second time its process has read the captures before. */
function timeAudits(home: string): Promise<string> {
  async function audit(): Promise<string> {
    await pg()`delete from context_audits`;
    return (await seconds(() => getFindings(LOCAL_ACTOR))).toFixed(1);
  }
  return inInstall(home, async () => `${await audit()} / ${await audit()} s`);
}

export async function* run(): AsyncIterable<Row> {
  const { workspace, small, large } = await fillInstalls(resolve(process.env.BENCH_KEEP ?? tempFolder()));
  yield {
    work: "The worker's audits of all teams: first / again",
    ours: await timeAudits(large),
    peer: await timeAudits(small),
  };
  const readers = [await startReader(small, workspace), await startReader(large, workspace)];
  try {
    yield { work: 'Reads: first / after a write / again', ours: 'A million captures', peer: 'A tenth' };
    for (const url of everyUrl()) {
      for (const viewer of ['admin', 'member'] as const) {
        const work = `${viewer} ${url}`;
        if (!ONLY.test(work) || !readers[0]?.allows(viewer, url)) continue;
        yield compare(
          work,
          readers,
          ROUNDS,
          (reader) => reader.read(viewer, url),
          (reader) => reader.write(viewer),
        );
      }
    }
    for (const line of COMMANDS) {
      const work = `skillgauge ${line}`;
      if (ONLY.test(work))
        yield compare(
          work,
          readers,
          1,
          (reader) => reader.command(line),
          (reader) => reader.write('admin'),
        );
    }
    const bytes = (await readers[0]?.gzippedScriptBytes('/captures')) ?? Number.NaN;
    yield {
      work: 'Gzipped script of the captures page',
      ours: `${Math.round(bytes / 1000)} KB`,
      target: 'under 300 KB',
      met: bytes < MOST_SCRIPT_BYTES,
    };
  } finally {
    await Promise.all(readers.map((reader) => reader.stop()));
  }
}
