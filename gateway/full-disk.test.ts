import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { dismissLosses } from '@/services/system/gateway-reports';
import { getHealth } from '@/services/system/health';
import { useTestDatabase } from '@/testing/database';
import { freePort } from '@/testing/free-port';
import { CHAT_PATH, call, capturesOf, PATIENCE, providersAt, startProxy, statusOf } from '@/testing/gateway';
import { runCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';
import { CHAT_REQUEST, chatReply, startUpstream, type Upstream } from '@/testing/upstream';

const database = useTestDatabase();
const hasPrlimit = spawnSync('prlimit', ['--version']).status === 0;
let upstream: Upstream;
let home: string;
let team: string;

beforeAll(async () => {
  upstream = await startUpstream();
});
beforeEach(async () => {
  [home, team] = [tempFolder(), `team-${randomUUID().slice(0, 8)}`];
  await dismissLosses(LOCAL_ACTOR);
});
afterAll(() => upstream.close());

const proxy = (env: object = {}) =>
  startProxy(['--status-port', '0'], {
    home,
    env: { ...providersAt(upstream.url), DATABASE_URL: database.url, ...env },
  });
const until = (check: () => Promise<unknown>) => vi.waitFor(check, PATIENCE);

async function callMany(port: number, count: number) {
  const headers = { 'x-skillgauge-team': team };
  const answers = await Promise.all(Array.from({ length: count }, () => call(port, CHAT_PATH, { headers })));
  expect(answers.map(({ text }) => text)).toEqual(Array(count).fill(chatReply()));
}

/** Postgres's own answer to a write that finds no room. Resolves with what makes room again. */
async function fillDatabase() {
  await pg().unsafe(`
    create or replace function no_room() returns trigger language plpgsql as
      $$ begin raise 'could not extend file' using errcode = 'disk_full'; end $$;
    create trigger no_room before insert on captures execute function no_room()`);
  const makeRoom = async () => void (await pg()`drop trigger if exists no_room on captures`);
  onTestFinished(makeRoom);
  return makeRoom;
}

it.skipIf(!hasPrlimit)('passes and counts calls while no file can grow, and captures again once one can', async () => {
  const { port, child, output, waitFor } = await proxy();
  const [, status] = await waitFor(/Status +(\S+)\n/);
  const limitFiles = (bytes: string) => spawnSync('prlimit', ['--pid', String(child.pid), `--fsize=${bytes}:`]);
  limitFiles('0');
  await callMany(port, 7);
  await until(async () =>
    expect(await getHealth()).toMatchObject({ status: 'degraded', spool: 'full', not_captured: 7 }),
  );
  expect(output()).toMatch(/7 calls passed without being captured so far. The disk of \S+ is full/);
  expect((await fetch(`${status}/health`)).status).toBe(503);
  expect(await (await fetch(`${status}/metrics`)).text()).toMatch(/captures_total{outcome="lost",role="proxy"} 7\n/);

  limitFiles('unlimited');
  await callMany(port, 3);
  await capturesOf(team, 3);
  await until(async () => expect(await getHealth()).toMatchObject({ status: 'ok', spool: 'ok', not_captured: 7 }));
  expect((await fetch(`${status}/health`)).status).toBe(200);
});

it('keeps the count through a kill while the database is away', async () => {
  const away = { DATABASE_URL: `postgres://nobody@127.0.0.1:${await freePort()}/none` };
  const killed = await proxy({ ...away, SKILLGAUGE_SPOOL_MB: '0.005' });
  await callMany(killed.port, 30);
  const { waiting, not_captured } = await statusOf(killed.port);
  expect(not_captured).toBeGreaterThan(0);
  const ports = ['--port', '0', '--proxy-port', '0'];
  await until(async () => {
    const { stdout } = await runCli(['doctor', ...ports], { home, env: away });
    expect(stdout).toContain(`${not_captured} calls passed without being captured`);
  });
  await killed.stop('SIGKILL');

  await Promise.all([proxy(), proxy()]);
  await capturesOf(team, waiting);
  await until(async () => expect(await getHealth()).toMatchObject({ not_captured: 30 - waiting }));
});

it("keeps calls in the spool while the database's disk is full, and fails an import clearly", async () => {
  const makeRoom = await fillDatabase();
  const { port } = await proxy();
  await callMany(port, 5);
  await until(async () =>
    expect(await statusOf(port)).toMatchObject({ waiting: 5, problem: expect.stringContaining('disk is full') }),
  );
  const line = JSON.stringify({ team, request: JSON.parse(CHAT_REQUEST), response: chatReply() });
  const file = join(tempFolder({ 'one.jsonl': line }), 'one.jsonl');
  const importIt = () => runCli(['import', file, '--json'], { env: { DATABASE_URL: database.url } });
  const refused = await importIt();
  expect([refused.code, refused.json().error.message]).toEqual([2, expect.stringContaining("database's disk is full")]);

  await makeRoom();
  expect((await importIt()).json()).toMatchObject({ imported: 1 });
  await capturesOf(team, 6);
  expect((await statusOf(port)).not_captured).toBe(0);
});
