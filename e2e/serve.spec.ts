import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { claude, gemini } from '@/core/importers/fixtures/samples';
import { chatRecord } from '@/testing/chat-records';
import { startMockProvider } from '@/testing/mock-provider';
import { postgresPid, processInfo, processTree } from '@/testing/processes';
import { runCli, startCli } from '@/testing/run-cli';
import { type RunningServer, startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';

test.skip(process.platform !== 'linux', 'Processes are followed through /proc.');

const started: Pick<RunningServer, 'stop'>[] = [];
test.afterEach(() => Promise.all(started.splice(0).map((server) => server.stop())));

async function serve(options?: Parameters<typeof startServe>[0]) {
  const server = await startServe(options);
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

test("start says which logs it found, imports them, and follows a client's first log", async () => {
  const HOME = tempFolder({
    '.claude/projects/-shop/one.jsonl': jsonLines([claude.user('Hi'), claude.reply('msg_1', claude.text('Hello'), 5)]),
  });
  const server = await serve({ command: 'start', env: { HOME } });
  await server.waitFor(/Claude Code .*: 1 file[\s\S]+Imported 1 capture;/);
  mkdirSync(join(HOME, '.gemini/tmp/shop/chats'), { recursive: true });
  const chat = { ...gemini.header, messages: [gemini.user('u', 'Hi'), gemini.reply('r')] };
  writeFileSync(join(HOME, '.gemini/tmp/shop/chats/session-a.json'), JSON.stringify(chat));
  const headers = { authorization: `Bearer ${await server.createKey('default')}` };
  const stored = () => fetch(`${server.url}/api/v1/captures`, { headers }).then((response) => response.json());
  await expect.poll(stored).toMatchObject({ items: [{}, {}] });
  expect(await server.stop()).toMatchObject({ code: 0, stderr: expect.not.stringContaining('no longer') });
});

test.describe('a dashboard in trouble', () => {
  /** In whichever process serves the pages, a request for /block never gives the thread back. */
  const BLOCKER = `require('node:diagnostics_channel').subscribe('http.server.request.start', ({ request }) => {
    if (request.url === '/block') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  });`;

  async function serveWithGateway() {
    const provider = await startMockProvider();
    started.push({ stop: provider.close as never });
    const settings = JSON.stringify({ providers: { mock: { base_url: provider.url } } });
    const cwd = tempFolder({ 'skillgauge.yaml': settings, 'block.cjs': BLOCKER });
    const env = { NODE_OPTIONS: `--max-old-space-size=256 --require ${join(cwd, 'block.cjs')}` };
    const server = await serve({ cwd, env });
    let calls = 0;
    async function expectRelayedAndStored() {
      const body = JSON.stringify({ model: 'small', messages: [{ role: 'user', content: `Call ${++calls}` }] });
      const answer = await fetch(`${server.gatewayUrl}/mock/chat/completions`, { method: 'POST', body });
      expect(answer.status).toBe(200);
      await expect.poll(async () => (await server.cli(['costs', '--json'])).json().total.captures).toBe(calls);
    }
    return { server, expectRelayedAndStored, healthy: () => health(server.url).catch(() => null) };
  }

  test('runs out of memory without the gateway, and comes back', async () => {
    const { server, expectRelayedAndStored, healthy } = await serveWithGateway();
    const headers = { authorization: `Bearer ${await server.createKey('default')}` };
    // Parsed, this takes several times the heap.
    const body = `{"messages":[${'{},'.repeat(15e6)}{}]}\n`;
    const upload = fetch(`${server.url}/api/v1/captures`, { method: 'POST', headers, body }).catch(() => 'cut off');
    await expectRelayedAndStored();
    expect(await upload).toBe('cut off');
    await expectRelayedAndStored();
    await expect.poll(healthy).toEqual(HEALTHY);
    const { code, stderr } = await server.stop('SIGINT');
    expect(code).toBe(0);
    expect(stderr).toMatch(/heap out of memory.*The dashboard stopped \(SIGABRT\) and is starting again/s);
  });

  test('blocks without the gateway, comes back, and is not orphaned while it blocks', async () => {
    test.setTimeout(120_000);
    const { server, expectRelayedAndStored, healthy } = await serveWithGateway();
    const block = () => fetch(`${server.url}/block`).catch(() => 'cut off');
    const blocked = block();
    await expectRelayedAndStored();
    expect(await blocked).toBe('cut off');
    await expect.poll(healthy).toEqual(HEALTHY);

    void block();
    await expectRelayedAndStored();
    const pids = processTree(server.child.pid as number).map(({ pid }) => pid);
    await server.stop('SIGKILL');
    await expect.poll(() => pids.flatMap((pid) => processInfo(pid) ?? [])).toEqual([]);
  });
});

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

test('a mistake in skillgauge.yaml leaves the last good settings in use, also over a restart', async ({ page }) => {
  const cwd = tempFolder();
  const write = (text: string) => writeFileSync(join(cwd, 'skillgauge.yaml'), text);
  write('connectors:\n  kept: { url: "http://127.0.0.1:9/mcp" }\n');
  const notice = page.getByRole('status').filter({ hasText: 'skillgauge.yaml has a mistake' });
  const first = await startServe({ cwd });
  try {
    await page.goto(first.signInUrl);
    await page.request.post(`${first.url}/api/v1/captures`, { headers: { origin: first.url }, data: chatRecord({}) });
    write('prices: {}\nconnector: {}\n');
    await page.getByRole('link', { name: 'Costs', exact: true }).click();
    await expect(notice).toContainText('skillgauge.yaml:2: connector: unknown key');
    for (const path of ['', 'captures', 'costs', 'context', 'benchmarks', 'skills', 'routing', 'settings']) {
      await page.goto(`${first.url}/${path}`);
      await expect(notice).toHaveCount(1);
      await expect(page.locator('main')).not.toContainText(/cannot be applied|could not be loaded/);
    }
  } finally {
    await first.stop();
  }
  const second = await startServe({ cwd, home: first.home });
  try {
    await page.goto(`${second.url}/connectors`);
    await expect(page.locator('main')).toContainText('kept');
    await expect(notice).toBeVisible();
    expect(await second.cli(['mcp', 'list'])).toMatchObject({ code: 2 });
    write('');
    await page.getByRole('link', { name: 'Costs', exact: true }).click();
    await expect(notice).toHaveCount(0);
  } finally {
    await second.stop();
  }
});
