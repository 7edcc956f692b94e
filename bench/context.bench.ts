import { monitorEventLoopDelay } from 'node:perf_hooks';
import { getTableColumns } from 'drizzle-orm';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatCount } from '@/core/format/number';
import { pg } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { storeCaptures } from '@/services/captures/store-captures';
import { getFindings } from '@/services/context/get-findings';
import { startDatabase, stopDatabase } from '@/services/system/database';
import { agentTraffic, OWN_TOOLS, prose, SYSTEM, sampleServer } from '@/testing/agent-traffic';
import { tempFolder } from '@/testing/temp-folder';
import { type Row, seconds } from './frame/results';

const CAPTURES = 1e6 * Number(process.env.BENCH_SCALE ?? 1);

/** A month of an agent with 123 tools and, from the tenth day, a 73 KB note, multiplied within the database. */
async function fill(): Promise<void> {
  const noted = `${SYSTEM}\n\n${prose(73, 73_000)}`;
  const tools = [...OWN_TOOLS, ...sampleServer('tracker', 120)];
  const records = agentTraffic({ days: 30, perDay: 4, tools, system: ({ day }) => (day >= 9 ? noted : SYSTEM) });
  await storeCaptures(LOCAL_ACTOR, records);
  const copies = Math.round(CAPTURES / records.length);
  const fresh: Record<string, string> = { id: 'md5(id::text || n)::uuid', session: 'session || n' };
  const names = Object.keys(getTableColumns(captures));
  await pg().unsafe(`
    insert into captures (${names.map((name) => `"${name}"`)})
      select ${names.map((name) => fresh[name] ?? `"${name}"`)} from captures, generate_series(2, ${copies}) n;
    insert into capture_contents (capture_id, preview, block_hashes, body, search)
      select md5(capture_id::text || n)::uuid, '', block_hashes, body, '' from capture_contents, generate_series(2, ${copies}) n;
    update cost_rollups set captures = captures * ${copies}, input_tokens = input_tokens * ${copies};
    analyze`);
}

export async function* run(): AsyncIterable<Row> {
  process.env.SKILLGAUGE_HOME = tempFolder();
  delete process.env.DATABASE_URL;
  await startDatabase();
  try {
    await fill();
    for (const round of ['first', 'again']) {
      const [delay, before] = [monitorEventLoopDelay(), process.cpuUsage()];
      delay.enable();
      const wall = await seconds(() => getFindings(LOCAL_ACTOR));
      const { user, system } = process.cpuUsage(before);
      yield {
        work: `Audit ${formatCount(CAPTURES)} captures, ${round}`,
        ours: `${wall.toFixed(1)} s (${((user + system) / 1e6).toFixed(1)} s CPU), longest stall ${formatCount(delay.max / 1e6)} ms`,
      };
    }
  } finally {
    await stopDatabase({ stopNow: true });
  }
}
