// BENCH_SCALE=0.2 gives a quick trial.
import { LOCAL_ACTOR } from '@/core/access/actor';
import { listCaptures } from '@/services/captures/list-captures';
import { getCosts } from '@/services/costs/get-costs';
import { startDatabase, stopDatabase } from '@/services/database';
import { tempFolder } from '@/testing/temp-folder';
import { interleave, median, type Row } from './frame/results';
import { measure } from './frame/usage';
import { type Contender, startPortkey, startScript, startSkillgauge } from './gateway/contenders';
import { type Load, latestMarker, sendLoad } from './gateway/load';
import { slowClientRow } from './gateway/slow-client';

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const ROUNDS = 3;
const SMALL = 4096;

type Field = Record<'mock' | 'bare' | 'portkey' | 'ours', Contender>;

const scaled = (count: number): number => Math.ceil(count * SCALE);
const ms = (value: number): string => `${value.toFixed(2)} ms`;

async function storedCount(): Promise<number> {
  return (await getCosts(LOCAL_ACTOR, {})).total.captures;
}

/** Calls a second, with the clock running until the contender has stored what it stores, and analysed its sessions. */
async function rate(contender: Contender, calls: number, cpuMs: number[] = []): Promise<number> {
  const { wall, cpu } = await measure(contender.pids, async () => {
    await sendLoad(contender, { calls, connections: 32, requestBytes: SMALL });
    await contender.settle();
  });
  const after = contender.analyse
    ? await measure([process.pid, ...contender.pids], contender.analyse)
    : { wall: 0, cpu: 0 };
  cpuMs.push(((cpu + after.cpu) * 1000) / calls);
  return calls / (wall + after.wall);
}

async function* throughput({ ours, portkey, bare }: Field): AsyncIterable<Row> {
  const cpu = { ours: [] as number[], portkey: [] as number[], bare: [] as number[] };
  const calls = scaled(20_000);
  for (const contender of [ours, portkey, bare]) await rate(contender, 4000);
  const rates = await interleave(ROUNDS, {
    async ours(): Promise<number> {
      const before = await storedCount();
      const perSecond = await rate(ours, calls, cpu.ours);
      const found = await listCaptures(LOCAL_ACTOR, { q: latestMarker() });
      if ((await storedCount()) - before !== calls || found.items.length !== 1)
        throw new Error('Captures are missing.');
      return perSecond;
    },
    portkey: () => rate(portkey, scaled(6000), cpu.portkey),
    bare: () => rate(bare, calls, cpu.bare),
  });
  const shown = (name: keyof typeof cpu): string =>
    `${Math.round(rates[name])}/s, ${median(cpu[name]).toFixed(3)} CPU ms`;
  const against = (peer: 'portkey' | 'bare'): Row => ({
    work: 'Gateway, distinct 4 KB requests, 32 connections',
    ours: shown('ours'),
    peer: `${peer === 'bare' ? 'bare pipe' : 'Portkey'} ${shown(peer)}`,
    ratio: `${(rates.ours / rates[peer]).toFixed(2)}×`,
  });
  yield { ...against('portkey'), target: '3.5× or more', met: rates.ours >= 3.5 * rates.portkey };
  yield against('bare');
}

/** What the gateway and a peer add to the median time of calling the mock directly. */
async function addedTime(
  field: Field,
  peer: 'portkey' | 'bare',
  load: Omit<Load, 'connections'>,
): Promise<[number, number]> {
  const p50 = (contender: Contender) => async (): Promise<number> => {
    const times = await sendLoad(contender, { ...load, connections: 1 });
    await contender.settle();
    return median(times);
  };
  const times = await interleave(ROUNDS + 2, {
    direct: p50(field.mock),
    ours: p50(field.ours),
    peer: p50(field[peer]),
  });
  return [times.ours - times.direct, times.peer - times.direct];
}

async function* latency(field: Field): AsyncIterable<Row> {
  const cases = [
    ['4 KB requests', 'portkey', 1 / 3, { calls: scaled(2000), requestBytes: SMALL }],
    ['100-chunk streams', 'bare', 2, { calls: scaled(1000), requestBytes: SMALL, reply: 'stream' }],
    ['400 KB requests', 'bare', 2, { calls: scaled(200), requestBytes: 100 * SMALL }],
  ] as const;
  for (const [what, peer, most, load] of cases) {
    const [ours, theirs] = await addedTime(field, peer, load);
    yield {
      work: `Gateway, added p50 at 1 connection, ${what}`,
      ours: ms(ours),
      peer: `${peer === 'bare' ? 'bare pipe' : 'Portkey'} ${ms(theirs)}`,
      ratio: `${(ours / theirs).toFixed(2)}×`,
      target: `${most.toFixed(2)}× or less`,
      met: ours <= most * theirs,
    };
  }
}

export async function* run(): AsyncIterable<Row> {
  const started: Contender[] = [];
  const track = (contender: Contender): Contender => {
    started.push(contender);
    return contender;
  };
  const home = tempFolder();
  process.env.SKILLGAUGE_HOME = home;
  delete process.env.DATABASE_URL;
  try {
    await startDatabase();
    const mock = track(await startScript('mock-provider'));
    const field = {
      mock,
      bare: track(await startScript('bare-pipe', String(mock.port))),
      portkey: track(await startPortkey(mock)),
      ours: track(await startSkillgauge(mock, home)),
    };
    yield* throughput(field);
    yield* latency(field);
    // A new process, whose peak is not that of the load before.
    yield await slowClientRow(track(await startSkillgauge(mock, home)), scaled(15));
  } finally {
    await Promise.all(started.map((contender) => contender.stop()));
    await stopDatabase({ stopNow: true });
  }
}
