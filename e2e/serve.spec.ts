import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { postgresPid, processInfo, processTree } from '@/testing/processes';
import { runCli, startCli } from '@/testing/run-cli';
import { type RunningServer, startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';

test.skip(process.platform !== 'linux', 'Processes are followed through /proc.');

const started: Pick<RunningServer, 'stop'>[] = [];
test.afterEach(() => Promise.all(started.splice(0).map((server) => server.stop())));

async function serve() {
  const server = await startServe();
  started.push(server);
  return server;
}

const health = (url: string) => fetch(`${url}/api/health`).then((response) => response.json());
const HEALTHY = { status: 'ok', worker: 'ok', queue: 'ok', spool: 'ok', not_captured: 0 };

for (const [signal, code] of [
  ['SIGINT', 0],
  ['SIGKILL', null],
] as const) {
  test(`${signal} leaves no process and no lock behind`, async () => {
    const server = await serve();
    await expect.poll(() => health(server.url)).toEqual(HEALTHY);
    const pids = processTree(server.child.pid as number).map(({ pid }) => pid);
    expect(pids).toContain(postgresPid(server.home));
    expect(await server.stop(signal)).toMatchObject({ code, stderr: expect.not.stringMatching(/"(warn|error)"/) });
    await expect.poll(() => pids.flatMap((pid) => processInfo(pid) ?? [])).toEqual([]);
    expect(existsSync(join(server.home, 'postgres/server/data/postmaster.pid'))).toBe(false);
  });
}

test('a busy port is named, and nothing is started', async () => {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  const port = String((holder.address() as { port: number }).port);
  for (const [busy, free] of [
    ['--port', '--proxy-port'],
    ['--proxy-port', '--port'],
  ] as const) {
    const home = tempFolder();
    const { code, stderr } = await runCli(['serve', busy, port, free, '0'], { home, built: true });
    expect(code).toBe(2);
    expect(stderr).toMatch(new RegExp(`Port ${port} is already in use.* with ${busy}\\.`));
    expect(existsSync(join(home, 'postgres'))).toBe(false);
  }
  holder.close();
});

test('outlives its database being killed, and exits when its data folder is deleted', async () => {
  const server = await serve();
  const killed = postgresPid(server.home);
  process.kill(killed, 'SIGKILL');
  await expect(() => expect(postgresPid(server.home)).not.toBe(killed)).toPass();
  await expect.poll(() => health(server.url)).toEqual(HEALTHY);

  rmSync(server.home, { recursive: true, maxRetries: 5 });
  expect(await server.ended).toMatchObject({ code: 2, stderr: expect.stringContaining('was deleted while in use') });
});

test('`web` and `worker` run apart on one data folder', async () => {
  const options = { home: tempFolder(), built: true };
  const web = startCli(['web', '--port', '0', '--json'], options);
  started.push(web);
  const { url } = JSON.parse((await web.waitFor(/^{\n[^}]+}/))[0]);
  expect(await health(url)).toEqual({ ...HEALTHY, worker: 'not_started' });
  started.push(startCli(['worker'], options));
  await expect.poll(() => health(url)).toEqual(HEALTHY);
});
