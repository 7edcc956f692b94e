// BENCH_KEEP names a folder in which the filled install is kept for the next run.
import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatBytes, plural } from '@/core/format/number';
import type { CaptureRecord } from '@/core/records/record';
import { pg } from '@/db/client';
import { backUp } from '@/services/backup/back-up';
import { restore } from '@/services/backup/restore';
import { storeCaptures } from '@/services/captures/store-captures';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { expireContent } from '@/services/erasure/expire-content';
import { setRetention } from '@/services/erasure/retention';
import { postgresPid } from '@/testing/processes';
import { tempFolder } from '@/testing/temp-folder';
import type { Row } from './frame/results';
import { measure, peakMemoryBytes } from './frame/usage';
import { inInstall } from './reads/fill';
import { traffic } from './reads/traffic';

const CAPTURES = 50_000 * Number(process.env.BENCH_SCALE ?? 1);
/** It has half of the traffic. */
const TEAM = 'platform';

async function fill(): Promise<void> {
  const batch: CaptureRecord[] = [];
  for (const record of traffic(CAPTURES, Date.now())) {
    if (batch.push(record) === 1000) await storeCaptures(LOCAL_ACTOR, batch.splice(0));
  }
  await pg()`analyze`;
}

async function remove(kind: string, column: string): Promise<string> {
  const [first] =
    await pg()`select ${pg()(column)} as target from captures where team = ${TEAM} order by timestamp limit 1`;
  const { captures } = await deleteCaptures(LOCAL_ACTOR, { kind, target: first?.target, team: TEAM, confirm: true });
  return `Delete a ${kind} (${plural(captures, 'capture')})`;
}

async function expire(): Promise<string> {
  const { expiring } = await setRetention(LOCAL_ACTOR, { team: TEAM, days: 45, confirm: true });
  await expireContent(LOCAL_ACTOR, TEAM);
  return `Expire ${plural(expiring, 'capture')}`;
}

export async function* run(): AsyncIterable<Row> {
  const filled = join(resolve(process.env.BENCH_KEEP ?? tempFolder()), 'data');
  if (!existsSync(filled)) await inInstall(filled, fill);
  const [home, file] = [tempFolder(), join(tempFolder(), 'backup')];
  cpSync(filled, home, { recursive: true });
  const steps: (() => Promise<string>)[] = [
    async () => `Back up ${plural(CAPTURES, 'capture')} (${formatBytes((await backUp(LOCAL_ACTOR, file)).bytes)})`,
    () => restore(LOCAL_ACTOR, file, { replace: true }).then(() => 'Restore them'),
    () => remove('capture', 'id'),
    () => remove('session', 'session'),
    () => remove('user', 'user'),
    expire,
    expire,
  ];
  yield* await inInstall(home, async () => {
    const rows: Row[] = [];
    for (const step of steps) {
      let work = '';
      const { wall, cpu } = await measure([process.pid, postgresPid(home)], async () => {
        work = await step();
      });
      const peak = formatBytes(peakMemoryBytes(process.pid));
      rows.push({ work, ours: `${wall.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, ${peak} at most so far` });
    }
    return rows;
  });
}
