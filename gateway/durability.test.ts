import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { Agent, type ServerResponse } from 'node:http';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { createKey } from '@/services/access/keys';
import { listCaptures } from '@/services/captures/list-captures';
import { getCosts } from '@/services/costs/get-costs';
import { startDatabase, stopDatabase } from '@/services/database';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { freePort } from '@/testing/free-port';
import {
  answerTo,
  begin,
  CHAT_PATH,
  call,
  capturesOf,
  filesHolding,
  filesUnder,
  PATIENCE,
  providersAt,
  startProxy,
  statusOf,
  untilStored,
} from '@/testing/gateway';
import { markedConversation, newMarker } from '@/testing/marked-traffic';
import { type StoppablePostgres, startStoppablePostgres } from '@/testing/stoppable-postgres';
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

const OUTAGE_MS = Number(process.env.TEST_OUTAGE_SECONDS ?? 2) * 1000;

let postgres: StoppablePostgres;
let upstream: Upstream;
let home: string;
let team: string;
let headers: Record<string, string>;

beforeAll(async () => {
  [postgres, upstream] = await Promise.all([startStoppablePostgres(), startUpstream()]);
  process.env.DATABASE_URL = postgres.url;
  await startDatabase();
});
beforeEach(() => {
  [home, team] = [tempFolder(), `team-${randomUUID().slice(0, 8)}`];
  headers = { 'x-skillgauge-team': team };
  upstream.answer = replying(chatReply());
});
afterAll(async () => {
  await Promise.all([stopDatabase(), upstream.close()]);
  await postgres.stop();
});

const proxy = (env: object = {}) =>
  startProxy([], { home, env: { ...providersAt(upstream.url), DATABASE_URL: postgres.url, ...env } });
const noDatabase = async () => ({ DATABASE_URL: `postgres://nobody@127.0.0.1:${await freePort()}/none` });
const spooled = () => filesUnder(join(home, 'spool'));
const totals = () => vi.waitFor(async () => (await getCosts(LOCAL_ACTOR, { team })).total, PATIENCE);

async function callMany(port: number, count: number) {
  const answers = await Promise.all(Array.from({ length: count }, () => call(port, CHAT_PATH, { headers })));
  expect(answers.filter(({ status }) => status !== 200)).toEqual([]);
}

it('fails no call while Postgres is down, and stores each once afterwards', {
  timeout: OUTAGE_MS + 120_000,
}, async () => {
  const { port, output } = await proxy();
  const keyed = { 'x-skillgauge-key': (await createKey(LOCAL_ACTOR, { team, role: 'ingest' })).key };
  const agent = new Agent({ keepAlive: true });
  const statuses: unknown[] = [];
  let running = true;
  const load = [keyed, keyed, headers, headers].map(async (headers) => {
    while (running) statuses.push((await call(port, CHAT_PATH, { headers, agent })).status);
  });
  await vi.waitFor(async () => expect((await totals()).captures).toBeGreaterThan(20), PATIENCE);

  await postgres.stop();
  onTestFinished(postgres.start);
  await delay(OUTAGE_MS);
  await vi.waitFor(async () => expect((await statusOf(port)).problem).toContain('database'), PATIENCE);
  expect((await call(port, CHAT_PATH, { headers: { 'x-skillgauge-key': 'never-seen' } })).status).toBe(503);
  await postgres.start();
  await vi.waitFor(() => expect(output()).toContain('being stored again'), PATIENCE);
  running = false;
  await Promise.all(load);

  await untilStored(port);
  expect(new Set(statuses)).toEqual(new Set([200]));
  expect(await totals()).toMatchObject({ captures: statuses.length, input_tokens: 100 * statuses.length });
  expect(spooled()).toEqual([]);
});

it.each(['refuses', 'hangs'])(
  'masks what waits while the database %s, less the content of a usage-only team',
  async (fault) => {
    const [secret, marker, legal] = [`sk-proj-${'Zy9xWv8u'.repeat(6)}`, newMarker(), `legal-${fault}`];
    await setKeepContent(LOCAL_ACTOR, legal, false);
    onTestFinished(() => setKeepContent(LOCAL_ACTOR, legal, true));
    const first = await proxy();
    await callMany(first.port, 1);
    await untilStored(first.port);
    await first.stop();

    const silent = createServer().listen(0, '127.0.0.1');
    await once(silent, 'listening');
    onTestFinished(() => void silent.close());
    const waiting = await proxy(
      fault === 'hangs'
        ? { DATABASE_URL: `postgres://nobody@127.0.0.1:${silent.address().port}/none` }
        : await noDatabase(),
    );
    const events = [secret.slice(0, 6), secret.slice(6)].map((content) => chatEvent({ content }));
    upstream.answer = replying(events.join('') + CHAT_STREAM_END, EVENT_STREAM);
    const body = JSON.stringify({ model: 'gpt-5-mini', messages: [{ role: 'user', content: `Repeat ${secret}` }] });
    await call(waiting.port, CHAT_PATH, { body, headers });
    for (const { request, response } of markedConversation(marker)) {
      upstream.answer = replying(JSON.stringify(response));
      await call(waiting.port, CHAT_PATH, { body: JSON.stringify(request), headers: { 'x-skillgauge-team': legal } });
    }
    await expect
      .poll(() => [secret.slice(6), marker].flatMap((word) => filesHolding(home, word)), PATIENCE)
      .toEqual([]);
    expect(filesHolding(home, 'Repeat [REDACTED]')).toHaveLength(1);
    await waiting.stop('SIGKILL');

    await proxy();
    expect((await capturesOf(team, 2))[1]).toMatchObject({ text: '[REDACTED]', input_tokens: 100 });
    expect((await capturesOf(legal, 3)).map(({ failing }) => failing)).toEqual([false, true, false]);
  },
);

it('loses no call to kill -9, stores none twice, and gets past a torn tail', async () => {
  const killed = await proxy(await noDatabase());
  await callMany(killed.port, 40);
  await delay(1000);
  await killed.stop('SIGKILL');
  const [segment = ''] = spooled();
  appendFileSync(segment, readFileSync(segment).subarray(0, 100));
  // As if a gateway had stored these calls, and was killed before it could delete them.
  const twin = join(dirname(segment), '..', 'elsewhere-1-0');
  cpSync(segment, join(twin, '1-0-1.calls'));
  utimesSync(twin, 0, 0);

  const heirs = await Promise.all([proxy(), proxy()]);
  await Promise.all(heirs.map(({ port }) => callMany(port, 5)));
  await vi.waitFor(() => expect(spooled()).toEqual([]), PATIENCE);
  await Promise.all(heirs.map(({ port }) => untilStored(port)));
  expect(await totals()).toMatchObject({ captures: 50, output_tokens: 500 });
  expect(heirs.map((heir) => heir.output()).join()).toContain('Skipped 100 torn or damaged bytes');
});

it('loses no answered call to a kill -9 in the midst of traffic', async () => {
  const killed = await proxy(await noDatabase());
  const answers = [
    replying(chatReply()),
    replying(chatEvent({ content: 'Hi' }) + CHAT_STREAM_END, EVENT_STREAM),
    replying(gzipSync('{"error":{"message":"Slow down"}}'), { 'content-encoding': 'gzip' }, 429),
  ];
  let sent = 0;
  upstream.answer = (request, response) => answers[sent % answers.length](request, response);
  const answered: string[] = [];
  const keepCalling = async () => {
    for (;;) {
      const session = `call-${sent++}`;
      await call(killed.port, CHAT_PATH, { headers: { ...headers, 'x-skillgauge-session': session } });
      if (answered.push(session) === 60) killed.child.kill('SIGKILL');
    }
  };
  await Promise.allSettled(Array.from({ length: 8 }, keepCalling));
  await killed.stop('SIGKILL');
  expect(answered.length).toBeGreaterThanOrEqual(60);

  await untilStored((await proxy()).port);
  const stored = (await listCaptures(LOCAL_ACTOR, { team, limit: 500 })).items.map(({ session }) => session);
  expect(answered.filter((session) => !stored.includes(session))).toEqual([]);
});

it('lets calls pass when the spool is full, and counts those it could not capture', async () => {
  const full = await proxy({ ...(await noDatabase()), SKILLGAUGE_SPOOL_MB: '0.01' });
  await callMany(full.port, 40);
  const { waiting, not_captured } = await statusOf(full.port);
  expect([waiting + not_captured, not_captured > 0]).toEqual([40, true]);
  const { code, stderr } = await full.stop();
  expect([code, stderr]).toEqual([0, expect.stringContaining(`${not_captured} calls passed without being captured`)]);
  expect(spooled().reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThan(0.01 * 2 ** 20);
  await proxy();
  await capturesOf(team, waiting);
});

it('writes no credential to the spool or the database, and keeps the spool to its owner', async () => {
  const secret = 'hunter2-of-no-known-shape';
  const names = ['authorization', 'x-api-key', 'api-key', 'x-goog-api-key', 'cookie', 'x-anything-else'];
  const secrets = { ...headers, ...Object.fromEntries(names.map((name) => [name, `Bearer ${secret}-${name}`])) };
  const first = await proxy(await noDatabase());
  upstream.answer = replying(chatReply(), { 'set-cookie': `session=${secret}` });
  await call(first.port, `/gemini/v1beta/models/m:generateContent?alt=sse&key=${secret}&access_token=${secret}`, {
    headers: secrets,
  });
  await call(first.port, `/mock/chat/completions?%6Bey=${secret}&my.pass=${secret}`, { headers });
  upstream.answer = replying(`{"error":{"message":"Incorrect key: ${secret}-authorization"}}`, {}, 401);
  expect((await call(first.port, '/openai/chat/completions', { headers: secrets })).text).toContain(secret);
  expect((await first.stop()).stderr).not.toContain(secret);

  expect(filesHolding(home, 'Incorrect key')).toHaveLength(1);
  expect(filesHolding(home, secret)).toEqual([]);
  const modes = spooled().flatMap((path) => [path, dirname(path)].map((each) => statSync(each).mode & 0o077));
  expect(new Set(modes)).toEqual(new Set([0]));

  await proxy();
  expect(
    JSON.stringify([await capturesOf(team, 3), await pg()`select search::text from capture_contents`]),
  ).not.toContain('hunter2');
});

it('lets a stream end when told to stop, and stores it before exiting', async () => {
  const stopping = await proxy();
  const provider = new Promise<ServerResponse>((resolve) => {
    upstream.answer = (_request, response) => resolve(response.writeHead(200, EVENT_STREAM));
  });
  const answer = answerTo(begin(stopping.port, CHAT_PATH, { headers }).end(CHAT_REQUEST));
  const source = await provider;
  source.write(chatEvent({ content: 'Before, ' }));
  const received = text(await answer);
  const stopped = stopping.stop('SIGTERM');
  await stopping.waitFor(/Letting calls end/);
  await once(source.end(chatEvent({ content: 'and after' }) + CHAT_STREAM_END), 'finish');

  expect(await received).toContain('[DONE]');
  expect([(await stopped).code, spooled()]).toEqual([0, []]);
  expect(await capturesOf(team, 1)).toMatchObject([{ text: 'Before, and after', partial: false }]);
});
