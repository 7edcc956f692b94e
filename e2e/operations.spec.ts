import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { startCli } from '@/testing/run-cli';
import { startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';
import {
  CHAT_REQUEST,
  CHAT_STREAM_END,
  chatEvent,
  chatReply,
  EVENT_STREAM,
  replying,
  startUpstream,
  type Upstream,
} from '@/testing/upstream';
import { expect, testWithServer } from './fixtures';

let upstream: Upstream;
const bearer = (key: string) => ({ authorization: `Bearer ${key}` });
const chat = (gateway: string, query = '') =>
  fetch(`${gateway}/mock/chat/completions${query}`, { method: 'POST', body: CHAT_REQUEST });
const line = (id: string) => `${JSON.stringify({ id, request: JSON.parse(CHAT_REQUEST), response: chatReply() })}\n`;

const test = testWithServer(async () => {
  upstream = await startUpstream();
  const cwd = tempFolder({
    'skillgauge.yaml': `providers:\n  mock: { base_url: "${upstream.url}" }\n`,
    'benchmark.yaml': 'model: mock/m\ntrials: 2\nprompts: [{ text: Hi }]\n',
  });
  return { cwd, env: { SKILLGAUGE_LOG_LEVEL: 'debug' } };
});
test.beforeEach(({ server: _started }) => {
  upstream.answer = replying(chatReply());
});
test.afterAll(() => upstream.close());

test('one scrape has all three roles, and the log is JSON with no secret in it', async ({ server, page }) => {
  const [admin, member] = [await server.createKey('shop', 'admin'), await server.createKey('shop')];
  await page.request.get('/captures?q=needle');
  await chat(server.gatewayUrl, '?key=needle');
  await fetch(`${server.gatewayUrl}/needle/chat/completions`);
  await fetch(`${server.url}/api/v1/captures/needle`, { headers: bearer(member) });
  await fetch(`${server.url}/api/v1/captures`, { method: 'POST', headers: bearer(member), body: line('needle') });
  await fetch(`${server.url}/api/v1/runs`, {
    method: 'POST',
    headers: bearer(member),
    body: '{"benchmark":"benchmark.yaml"}',
  });

  const scrape = (key: string) => fetch(`${server.url}/metrics`, { headers: bearer(key) });
  expect((await scrape(member)).status).toBe(403);
  await expect(async () => {
    const metrics = await (await scrape(admin)).text();
    for (const sample of [
      'http_requests_total{method="GET",route="/api/v1/captures/[id]",status="404",role="web"} 1',
      'relayed_calls_total{provider="mock",outcome="ok",role="proxy"} 1',
      'relayed_calls_total{provider="",outcome="refused",role="proxy"} 1',
      'captures_total{outcome="stored",role="proxy"} 1',
      'captures_total{outcome="stored",role="web"} 1',
      'spool_bytes{role="proxy"} 0',
      'trials_total{outcome="scored",role="worker"} 2',
      'queue_jobs{queue="run",state="waiting",role="web"} 0',
    ]) {
      expect(metrics).toContain(`\nskillgauge_${sample}\n`);
    }
    expect(metrics).not.toMatch(/needle|shop/);
  }).toPass();

  const log = server.output().split('Press Ctrl-C to stop.\n')[1] ?? '';
  const entries = log
    .trim()
    .split('\n')
    .map((entry) => JSON.parse(entry));
  expect(entries).toContainEqual(expect.objectContaining({ level: 'debug', role: 'web', route: '/sign-in/link' }));
  expect(entries).toContainEqual(expect.objectContaining({ role: 'worker', queue: 'heartbeat' }));
  for (const secret of ['needle', 'Hello', admin, member, server.signInUrl.split('=')[1]])
    expect(log).not.toContain(secret);
});

test("a laptop's lost calls show on the server until an admin dismisses them", async ({ server, page }) => {
  const env = { SKILLGAUGE_KEY: await server.createKey('shop', 'ingest'), SKILLGAUGE_SPOOL_MB: '0.0001' };
  const laptop = startCli(['proxy', '--port', '0', '--server', server.url], {
    cwd: server.workspace,
    env,
    built: true,
  });
  try {
    const [, gateway = ''] = await laptop.waitFor(/Gateway +([^\s,]+),/);
    for (let count = 0; count < 3; count++) expect(await (await chat(gateway)).text()).toBe(chatReply());
  } finally {
    await laptop.stop();
  }
  await expect.poll(async () => (await (await fetch(`${server.url}/api/health`)).json()).not_captured).toBe(3);

  await page.goto('/costs');
  const banner = page.getByRole('status').filter({ hasText: '3 calls passed without being captured.' });
  await banner.getByRole('link').click();
  await expect(page.getByText('SKILLGAUGE_SPOOL_MB allows').first()).toBeVisible();
  await expect(page.getByRole('region', { name: 'Set-up' })).toContainText('Embedded PostgreSQL');
  await page.getByRole('button', { name: 'Dismiss the count' }).click();
  await expect(banner).toBeHidden();
});

test('SIGTERM lets a stream and an upload end, refuses new calls, and cuts what outlasts the grace time', async ({
  server,
}) => {
  const stopping = await startServe({ cwd: server.workspace, env: { SKILLGAUGE_GRACE_SECONDS: '5' } });
  const headers = { ...bearer(await stopping.createKey('default')), expect: '100-continue' };
  const sources: ServerResponse[] = [];
  upstream.answer = (_request, response) => {
    sources.push(response.writeHead(200, EVENT_STREAM));
    response.write(chatEvent({ content: 'Before' }));
  };
  const [ending, endless] = [await chat(stopping.gatewayUrl), await chat(stopping.gatewayUrl)];
  const upload = request(`${stopping.url}/api/v1/captures`, { method: 'POST', headers });
  await once(upload, 'continue');
  upload.write(line('before'));

  const stopped = stopping.stop('SIGTERM');
  for (const url of [stopping.url, stopping.gatewayUrl]) {
    await expect
      .poll(() =>
        fetch(url, { redirect: 'manual' }).then(
          () => 'open',
          () => 'refused',
        ),
      )
      .toBe('refused');
  }
  sources[0]?.end(CHAT_STREAM_END);
  const [answer] = await once(upload.end(line('after')), 'response');
  expect(await json(answer)).toMatchObject({ imported: 2 });
  expect(await ending.text()).toContain('[DONE]');
  await expect(endless.text()).rejects.toThrow();
  expect((await stopped).code).toBe(0);
  expect((await stopping.cli(['export'])).stdout.trim().split('\n')).toHaveLength(4);
});
