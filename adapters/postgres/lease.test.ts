import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import postgres from 'postgres';
import { afterEach, describe, expect, test } from 'vitest';
import { UNPRIVILEGED_UID } from '@/adapters/sandbox/bubblewrap';
import { postgresPid, processInfo, processTree } from '@/testing/processes';
import { runCli, startCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';
import { isRoot } from './account';
import { ensureCluster, watchdogAddress } from './cluster';
import { leasePostgres, type PostgresLease } from './lease';
import { probe } from './server';

const held: PostgresLease[] = [];
afterEach(() => Promise.all(held.splice(0).map((lease) => lease.release({ stopNow: true }))));

async function hold(home: string) {
  const lease = await leasePostgres(home);
  held.push(lease);
  return lease;
}

async function query({ url }: PostgresLease, text: string) {
  const sql = postgres(url, { max: 1 });
  return sql.unsafe(text).finally(() => sql.end());
}

async function holdWithTable(home: string) {
  const lease = await hold(home);
  await query(lease, "create table kept as select 'value' as value");
  return lease;
}

const expectTable = (lease: PostgresLease) =>
  expect.poll(async () => [...(await query(lease, 'select * from kept'))]).toEqual([{ value: 'value' }]);
const watchdogPid = (home: string) => processInfo(postgresPid(home))?.parent as number;
const expectGone = (...pids: number[]) => expect.poll(() => pids.flatMap((pid) => processInfo(pid) ?? [])).toEqual([]);
const lockFile = (home: string) => join(home, 'postgres/server/data/postmaster.pid');

describe.runIf(process.platform === 'linux')('the embedded Postgres', () => {
  test('is created and migrated once when several commands start together', async () => {
    const home = join(tempFolder(), 'new földer', "it's here");
    const teams = ['a', 'b', 'c', 'd'];
    const results = await Promise.all(teams.map((team) => runCli(['keys', 'create', '--team', team], { home })));
    expect(results.map(({ code, stderr }) => code && stderr)).toEqual([0, 0, 0, 0]);
    expect([...(await query(await hold(home), 'select team from api_keys order by 1'))]).toEqual(
      teams.map((team) => ({ team })),
    );
  });

  test('runs until its last user leaves, and lingers for a next command', async () => {
    const home = tempFolder();
    const [first, second] = [await holdWithTable(home), await hold(home)];
    const pids = [postgresPid(home), watchdogPid(home)];
    await first.release({ stopNow: true });
    await expectTable(second);
    await second.release();
    const third = await hold(home);
    expect(postgresPid(home)).toBe(pids[0]);
    await third.release({ stopNow: true });
    expect(existsSync(lockFile(home))).toBe(false);
    await expectGone(...pids);
  });

  test('stops after its user is killed', async () => {
    const home = tempFolder();
    const worker = startCli(['worker'], { home });
    await worker.waitFor(/waiting for jobs/);
    const pids = processTree(watchdogPid(home)).map(({ pid }) => pid);
    await worker.stop('SIGKILL');
    await expectGone(...pids);
    expect(existsSync(lockFile(home))).toBe(false);
  });

  test('comes back at the same address when it, its watchdog or both are killed', async () => {
    const home = tempFolder();
    const lease = await holdWithTable(home);
    process.kill(postgresPid(home), 'SIGKILL');
    await expectTable(lease);

    for (const pid of [watchdogPid(home), postgresPid(home)]) process.kill(pid, 'SIGKILL');
    await expectTable(lease);

    const orphan = postgresPid(home);
    process.kill(watchdogPid(home), 'SIGKILL');
    await expectTable(await hold(home));
    expect(postgresPid(home)).toBe(orphan);
    await Promise.all(held.map((each) => each.release({ stopNow: true })));
    await expectGone(orphan);
  });

  test('recovers from a first start that was killed halfway', async () => {
    const home = tempFolder();
    const server = join(home, 'postgres/server');
    mkdirSync(join(server, 'draft-killed/data/base'), { recursive: true });
    writeFileSync(join(server, 'draft-killed/data/PG_VERSION'), '18\n');
    await expectTable(await holdWithTable(home));
    expect(readdirSync(server)).toEqual(['data']);
  });

  test("takes a copy of a running folder for a database of its own, despite the copy's lock file", async () => {
    const [home, copy] = [tempFolder(), tempFolder()];
    const original = await holdWithTable(home);
    cpSync(home, copy, { recursive: true });
    const copied = await hold(copy);
    await query(original, 'drop table kept');
    await expectTable(copied);
  });

  test('stops, and tells its user, when the data folder is deleted', async () => {
    const home = tempFolder();
    const lease = await hold(home);
    const pids = [postgresPid(home), watchdogPid(home)];
    rmSync(home, { recursive: true, maxRetries: 5 });
    await expectGone(...pids);
    expect((await lease.lost).message).toContain('was deleted');
    expect(existsSync(home)).toBe(false);
  });

  test('keeps its folder private, and wants a password', async () => {
    const home = tempFolder();
    const { url } = await hold(home);
    expect(statSync(join(home, 'postgres')).mode & 0o777).toBe(0o700);
    const guess = Object.assign(new URL(url), { password: 'guess' }).href;
    await expect(query({ url: guess } as PostgresLease, 'select 1')).rejects.toThrow('password authentication failed');
  });

  test('quotes its log when it cannot start', async () => {
    const home = tempFolder();
    await (await hold(home)).release({ stopNow: true });
    writeFileSync(join(home, 'postgres/server/data/PG_VERSION'), '9\n');
    await expect(leasePostgres(home)).rejects.toThrow(/could not start[\s\S]*incompatible[\s\S]*DATABASE_URL/);
  });

  test('names a data folder that cannot be made', async () => {
    await expect(leasePostgres(join(tempFolder({ file: '' }), 'file'))).rejects.toThrow('SKILLGAUGE_HOME');
  });

  test.runIf(isRoot())('runs unprivileged under root, below a folder that stays closed to others', async () => {
    const closed = tempFolder();
    await expectTable(await holdWithTable(join(closed, 'data')));
    expect(statSync(`/proc/${postgresPid(join(closed, 'data'))}`).uid).not.toBe(0);
    expect(statSync(closed).mode & 0o777).toBe(0o700);
  });

  test.runIf(isRoot())(
    'is closed to nobody and to trials, also in a folder that was once given to nobody',
    async () => {
      const home = tempFolder();
      const readsAs = (uid: number) =>
        spawnSync('cat', [`/proc/${postgresPid(home)}/cwd/pg_hba.conf`], { uid, gid: uid }).status === 0;
      const first = await holdWithTable(home);
      expect([0, 65534, UNPRIVILEGED_UID].map(readsAs)).toEqual([true, false, false]);
      await first.release({ stopNow: true });

      const outside = tempFolder();
      writeFileSync(join(outside, 'file'), '');
      execFileSync('chown', ['-R', '65534:65534', join(home, 'postgres/server')]);
      symlinkSync(outside, join(home, 'postgres/server/link'));
      await expectTable(await hold(home));
      expect([0, 65534, UNPRIVILEGED_UID].map(readsAs)).toEqual([true, false, false]);
      expect(execFileSync('find', [home, '-uid', '65534']).toString()).toBe('');
      expect(statSync(join(outside, 'file')).uid).toBe(0);
    },
  );
});

test('the password is not told to another program that has taken the port', async () => {
  const cluster = ensureCluster(tempFolder());
  const askForPlainPassword = Buffer.from([82, 0, 0, 0, 8, 0, 0, 0, 3]);
  let heard = '';
  const other = createServer((socket) =>
    socket
      .on('error', () => {})
      .on('data', (data) => {
        if (heard === '') socket.write(askForPlainPassword);
        else socket.end('E\0\0\0\x0cC28P01\0\0');
        heard += data;
      }),
  );
  await once(other.listen(0, '127.0.0.1'), 'listening');
  expect(await probe(cluster, (other.address() as AddressInfo).port)).toBe('absent');
  other.close();
  expect(heard).not.toContain(cluster.password);
});

test.runIf(process.platform === 'linux')("the watchdog's name has the full length, as Node 20 would make it", () => {
  expect(Buffer.byteLength(watchdogAddress(ensureCluster(tempFolder())))).toBe(108);
});
