// fixtures/0.1.0.backup was made by commit 30a6688, on a scripted model. Beside it are the workspace's files, a key that
// it holds, and what that commit read from the data. Neither file is ever made again.
import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { gunzipSync } from 'node:zlib';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readBackup } from '@/adapters/backup/backup-file';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR as actor } from '@/core/access/actor';
import { resumeSequences, withColumns } from '@/db/catalogue';
import { closeDatabase, openDatabase, pg } from '@/db/client';
import { authenticateKey } from '@/services/access/authenticate-key';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { listLoops } from '@/services/loops/get-loop';
import { approveProposal } from '@/services/proposals/decide-proposal';
import { getProposal } from '@/services/proposals/get-proposal';
import { listProposals } from '@/services/proposals/list-proposals';
import { propose } from '@/services/proposals/propose';
import { rescoreRun } from '@/services/running/rescore-run';
import { executeGroup, runBenchmark } from '@/services/running/run-benchmark';
import { getRun } from '@/services/runs/get-run';
import { reopenRuns } from '@/services/runs/resume-run';
import { getSkill } from '@/services/skills/get-skill';
import { useTestDatabase } from '@/testing/database';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { greeter, readEverything } from '@/testing/released-data';
import { tempFolder } from '@/testing/temp-folder';
import { startWorker } from '@/worker/start-worker';
import { restore } from './restore';

const BACKUP = packagePath('services/backup/fixtures/0.1.0.backup');
const released = JSON.parse(gunzipSync(readFileSync(BACKUP.replace('.backup', '.json.gz'))).toString());

useTestDatabase();
let provider: MockProvider;
beforeAll(async () => {
  provider = await startMockProvider(greeter);
});
afterAll(() => provider.close());

/** Leaves the database as the release left its own, and opens it. */
async function upgradeInPlace(unfinished = '') {
  const [first] = readMigrationFiles({ migrationsFolder: packagePath('drizzle') });
  await pg().begin(async (tx) => {
    await tx.unsafe('drop schema public cascade; create schema public; delete from drizzle.__drizzle_migrations');
    await tx`insert into drizzle.__drizzle_migrations (hash, created_at) values (${first.hash}, ${first.folderMillis})`;
    for (const statement of first.sql) await tx.unsafe(statement);
    await readBackup(BACKUP, async ({ manifest, table }) => {
      for (const layout of manifest.tables) {
        await pipeline(table(), await tx.unsafe(`copy ${withColumns(layout)} from stdin (format binary)`).writable());
      }
      await resumeSequences(tx, manifest.tables);
    });
    if (unfinished) await tx.unsafe(unfinished);
  });
  await closeDatabase();
  await openDatabase();
}

function openWorkspace() {
  const folder = tempFolder(released.files);
  chmodSync(join(folder, 'greeter/wave.sh'), 0o755);
  writeFileSync(join(folder, 'skillgauge.yaml'), JSON.stringify({ providers: { mock: { base_url: provider.url } } }));
  process.env.SKILLGAUGE_WORKSPACE = folder;
  return folder;
}

describe.each([
  ['restored from its backup', () => restore(actor, BACKUP)],
  ['upgraded in place', () => upgradeInPlace()],
])('the data of 0.1.0, %s', (_, open) => {
  let folder: string;
  beforeAll(async () => {
    folder = openWorkspace();
    await open();
  });

  test('reads as it did', async () => {
    // A trial's look for a skill file that is not there no longer shows as a failure.
    const reads = JSON.parse(JSON.stringify(released.reads), (_, value) =>
      value?.kind === 'tool' && value.name === 'read_skill' && value.failed ? { ...value, failed: false } : value,
    );
    // A loop's proposal has the loop's cap.
    const [loop] = reads.loops;
    for (const proposal of [loop.proposal, ...reads.proposals])
      if (proposal.id === loop.proposal.id) proposal.max_cost_usd = 5;
    expect(await readEverything()).toMatchObject(reads);
    expect(await authenticateKey(released.key)).toMatchObject({ team: 'shop' });
    expect(await pg()`select from pg_namespace where nspname like 'skillgauge%'`).toHaveLength(0);
  });

  test('is compared with a new run, which finds its skill unchanged', async () => {
    const run = await runBenchmark(actor, { file: join(folder, 'benchmark.yaml'), against: 'first' });
    expect(run).toMatchObject({ verdict: 'regressed', skills: [{ version: 2 }] });
    expect((await getSkill(actor, 'greeter')).versions).toMatchObject(released.reads.skill.versions);
  });

  test('is resumed, and scored again', async () => {
    await executeGroup(actor, await reopenRuns(actor, 'stopped', { max_cost_usd: 1 }));
    expect(await getRun(actor, 'stopped')).toMatchObject({ status: 'complete', trials: 2 });
    expect(await getRun(actor, 'first')).toMatchObject({ score: 75, passed: false });
    expect(await rescoreRun(actor, 'first')).toMatchObject({ score: 100, passed: true });
    expect((await compareRuns(actor, { baseline: 'first', candidate: 'stopped', confirm: 'both' })).verdict).toBe(
      'regressed',
    );
  });

  test('is proposed on, and has its pending proposal approved', async () => {
    const [pending] = (await listProposals(actor, { status: 'pending' })).items;
    expect(await propose(actor, { run: 'second' })).toMatchObject({
      status: 'discarded',
      reason: expect.stringContaining('rejected the same edit'),
    });
    await pg()`update proposals set status = 'stale' where status = 'rejected'`;
    expect(await propose(actor, { run: 'second' })).toMatchObject({ status: 'pending', base_version: 2 });
    expect(await approveProposal(actor, pending.id)).toMatchObject({ status: 'approved' });
    expect(readFileSync(join(folder, 'greeter/SKILL.md'), 'utf8')).toContain('language asked for');
    expect(statSync(join(folder, 'greeter/wave.sh')).mode & 0o100).toBe(0o100);
  });
});

test('a worker finishes what a worker of 0.1.0 was at when it was killed', async () => {
  openWorkspace();
  const held = `for_workers = true, executor = gen_random_uuid(), heartbeat_at = now() - interval '1 minute'`;
  const crew = { planned: 2, concurrency: 4, shifts: [{ id: 'gone', trials: [1] }], next: 2, returned: [] };
  await upgradeInPlace(`
    update runs set ${held}, status = 'running', crew = '${JSON.stringify(crew)}', max_cost_usd = 1,
      stop_reason = null, stop_message = null, finished_at = null where name = 'stopped';
    update proposals set ${held}, status = 'preparing', stage = 'writing' where status = 'pending';
    update loops set ${held}, state = 'open'`);
  const unfinished = await pg()`select id from proposals where status = 'preparing'`;
  const worker = await startWorker(() => {});
  try {
    await expect.poll(() => getRun(actor, 'stopped')).toMatchObject({ status: 'complete', trials: 2 });
    await expect.poll(() => getProposal(actor, unfinished[0].id)).toMatchObject({ status: 'pending' });
    await expect.poll(() => listLoops(actor)).toMatchObject([{ status: 'finished' }]);
  } finally {
    await worker.close();
  }
});

test('an imported line of 0.1.0 that the provider did not serve is errored after the upgrade', async () => {
  await upgradeInPlace(`
    update captures set origin = 'upload', status = 503 where id = (
      select capture_id from trials join runs on runs.id = run_id where name = 'first' and not errored limit 1
    )`);
  expect(await getRun(actor, 'first')).toMatchObject({ trials_errored: 1 });
});
