import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { longChat } from '@/testing/agent-traffic';
import { processTree } from '@/testing/processes';
import { startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';
import type { Row } from './frame/results';
import { measure, peakMemoryBytes } from './frame/usage';

/** Whole pages of the chart, so that both last pages have as many calls. */
const TURNS = [400, 1600] as const;
const PAGES = {
  'The context audit': '/api/v1/context/findings',
  "A session's last page": '/captures/session?session=long&page=1000',
  "A session's context chart": '/context/session?session=long&page=1000',
};

/** CPU seconds for the first view of each page, with one chat of so many turns, and the most memory that a process took. */
async function costs(turns: number): Promise<{ cpu: number[]; megabytes: number }> {
  const server = await startServe({ env: { NODE_OPTIONS: '--max-old-space-size=512' } });
  try {
    const file = join(tempFolder(), 'chat.jsonl');
    for (const record of longChat(turns)) appendFileSync(file, `${JSON.stringify(record)}\n`);
    await server.cli(['import', file]);
    const signedIn = await fetch(server.signInUrl, { redirect: 'manual' });
    const cookies = signedIn.headers.getSetCookie().map((line) => line.split(';')[0]);
    async function view(path: string): Promise<void> {
      const response = await fetch(server.url + path, { headers: { cookie: cookies.join('; ') } });
      if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
      await response.arrayBuffer();
    }
    await view('/settings');
    const pid = server.child.pid as number;
    const cpu: number[] = [];
    for (const path of Object.values(PAGES)) cpu.push((await measure([pid], () => view(path))).cpu);
    return { cpu, megabytes: Math.max(...processTree(pid).map((each) => peakMemoryBytes(each.pid) || 0)) / 2 ** 20 };
  } finally {
    await server.stop();
  }
}

export async function* run(): AsyncIterable<Row> {
  const [short, long] = [await costs(TURNS[0]), await costs(TURNS[1])];
  for (const [index, page] of Object.keys(PAGES).entries()) {
    const [less = 0, more = 0] = [short.cpu[index], long.cpu[index]];
    yield {
      work: `${page}, a chat of ${TURNS[1]} turns`,
      ours: `${more.toFixed(2)} s of CPU`,
      peer: `${less.toFixed(2)} s for ${TURNS[0]}`,
      ratio: `${(more / less).toFixed(1)}×`,
      target: 'At most 5×',
      met: more <= 5 * less,
    };
  }
  yield { work: 'Peak memory meanwhile, under a 512 MB heap', ours: `${long.megabytes.toFixed(0)} MB` };
}
