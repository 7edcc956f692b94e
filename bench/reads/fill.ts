import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { CaptureRecord } from '@/core/records/record';
import { pg } from '@/db/client';
import { storeCaptures } from '@/services/captures/store-captures';
import { startDatabase, stopDatabase } from '@/services/database';
import { finishImport } from '@/services/import/finish-import';
import { playHistory } from './history';
import { multiply, rebuildRollups, spreadRuns } from './multiply';
import { traffic } from './traffic';

export const SMALL_CAPTURES = 100_000 * Number(process.env.BENCH_SCALE ?? 1);
const BATCH = 1000;

export interface Installs {
  workspace: string;
  /** Data folders. */
  small: string;
  large: string;
}

export async function inInstall<Result>(home: string, work: () => Promise<Result>): Promise<Result> {
  process.env.SKILLGAUGE_HOME = home;
  delete process.env.DATABASE_URL;
  await startDatabase();
  try {
    return await work();
  } finally {
    await stopDatabase({ stopNow: true });
  }
}

async function storeTraffic(count: number): Promise<void> {
  const batch: CaptureRecord[] = [];
  let committing: Promise<unknown> | undefined;
  for (const record of traffic(count, Date.now())) {
    if (batch.push(record) < BATCH) continue;
    const next = storeCaptures(LOCAL_ACTOR, batch.splice(0));
    await committing;
    committing = next;
  }
  await Promise.all([committing, storeCaptures(LOCAL_ACTOR, batch)]);
}

/** The statistics are those that an import leaves. The vacuum is what autovacuum would do within a minute or so. */
async function settle(captures: number): Promise<void> {
  await finishImport(captures);
  await pg()`vacuum`;
}

/** Fills a data folder, unless an earlier run finished doing so. */
async function once(home: string, fill: () => Promise<void>): Promise<void> {
  if (existsSync(`${home}.filled`)) return;
  rmSync(home, { recursive: true, force: true });
  console.error(`reads: filling ${home}`);
  await fill();
  writeFileSync(`${home}.filled`, '');
}

/** The small install is stored by the product. The large one is a copy of it, multiplied by ten within Postgres. */
export async function fillInstalls(folder: string): Promise<Installs> {
  const [workspace = '', small = '', large = ''] = ['workspace', 'small', 'large'].map((name) => join(folder, name));
  mkdirSync(workspace, { recursive: true });
  process.env.SKILLGAUGE_WORKSPACE = workspace;
  await once(small, () =>
    inInstall(small, async () => {
      await playHistory(workspace);
      await spreadRuns();
      await rebuildRollups();
      const [trials] = await pg()`select count(*)::int from captures`;
      await storeTraffic(SMALL_CAPTURES - trials?.count);
      await settle(SMALL_CAPTURES);
    }),
  );
  await once(large, async () => {
    cpSync(small, large, { recursive: true });
    await inInstall(large, async () => {
      await multiply(10);
      await rebuildRollups();
      await settle(10 * SMALL_CAPTURES);
    });
  });
  return { workspace, small, large };
}
