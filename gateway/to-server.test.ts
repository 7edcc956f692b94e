import { createHash } from 'node:crypto';
import { readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { routeRequest } from '@/app/_server/api/router';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { captureLine } from '@/core/importers/fixtures/samples';
import { createKey } from '@/services/access/keys';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { useTestDatabase } from '@/testing/database';
import {
  CHAT_PATH,
  call,
  capturesOf,
  filesHolding,
  filesUnder,
  providersAt,
  startProxy,
  untilStored,
} from '@/testing/gateway';
import { markedConversation, markedTrial, newMarker } from '@/testing/marked-traffic';
import { signedInPerson } from '@/testing/people';
import { runCli } from '@/testing/run-cli';
import { tablesHolding } from '@/testing/table-contents';
import { tempFolder } from '@/testing/temp-folder';
import { CHAT_STREAM_END, chatEvent, EVENT_STREAM, replying, startUpstream, type Upstream } from '@/testing/upstream';

useTestDatabase();
let provider: Upstream;
let server: Upstream;
let uploaded = '';

beforeAll(async () => {
  [provider, server] = await Promise.all([startUpstream(), startUpstream()]);
  // The dashboard's own route handlers, without the wait for Next to build.
  server.answer = async (request, response) => {
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    const isUpload = request.url?.includes('/captures');
    if (body && isUpload) uploaded += gunzipSync(body);
    const headers = request.headers as Record<string, string>;
    const asked = new Request(`${server.url}${request.url}`, { method: request.method, headers, body });
    const answer = await routeRequest(asked);
    response.writeHead(answer.status).end(await answer.text());
  };
});
afterAll(() => Promise.all([provider.close(), server.close()]));

const keyFor = async (team: string) => (await createKey(LOCAL_ACTOR, { team, role: 'ingest' })).key;
const laptop = (key: string, home = tempFolder(), url = server.url) =>
  startProxy(['--server', url], { home, env: { ...providersAt(provider.url), SKILLGAUGE_KEY: key } });

it("sends captures to the key's team, masked before they leave, and starts no database", async () => {
  const home = tempFolder();
  const proxy = await laptop(await keyFor('laptops'), home);
  const secret = `sk-proj-${'Zy9xWv8u'.repeat(6)}`;
  const events = [secret.slice(0, 6), secret.slice(6)].map((content) => chatEvent({ content }));
  provider.answer = replying(events.join('') + CHAT_STREAM_END, EVENT_STREAM);
  const body = JSON.stringify({ model: 'gpt-5-mini', messages: [{ role: 'user', content: `Repeat ${secret}` }] });
  await call(proxy.port, CHAT_PATH, { body, headers: { 'x-skillgauge-project': 'shop' } });
  await call(proxy.port, CHAT_PATH, { headers: { 'x-skillgauge-team': 'not-ours' } });
  await call(proxy.port, CHAT_PATH, { headers: { 'x-skillgauge-key': await keyFor('laptops') } });
  expect((await call(proxy.port, CHAT_PATH, { headers: { 'x-skillgauge-key': await keyFor('others') } })).status).toBe(
    403,
  );
  expect((await call(proxy.port, CHAT_PATH, { headers: { 'x-skillgauge-key': 'wrong' } })).status).toBe(401);

  const [first] = await capturesOf('laptops', 3);
  expect(first).toMatchObject({ origin: 'gateway', project: 'shop', input_tokens: 100, ttft_ms: expect.any(Number) });
  expect(uploaded).toContain('Repeat [REDACTED]');
  expect(uploaded).not.toContain(secret.slice(12));
  await proxy.waitFor(/may not name the team \\"not-ours\\"/);
  await untilStored(proxy.port);
  expect([readdirSync(home), filesUnder(join(home, 'spool'))]).toEqual([['gateways', 'settings', 'spool'], []]);
});

it('says that the key is wrong, and keeps the calls for that server until it is put right', async () => {
  const home = tempFolder();
  const wrong = await laptop('sg_wrong', home);
  await wrong.waitFor(/SKILLGAUGE_KEY was refused/);
  expect((await call(wrong.port, CHAT_PATH)).status).toBe(200);
  expect((await wrong.stop()).stderr).toContain('keeps 1 call');

  const key = await keyFor('late');
  await (await laptop(key, home, `${server.url}/another`)).stop();
  expect(filesUnder(join(home, 'spool'))).toHaveLength(1);
  await laptop(key, home, `${server.url}/`);
  await capturesOf('late', 1);
});

/** Leaves a call in the spool. If `known`, the server has told whose key it is before it goes away. */
async function leaveCall(key: string, home: string, known: boolean) {
  const { answer } = server;
  const away = replying('{}', {}, 503);
  server.answer = (request, response) => (known && request.method === 'GET' ? answer : away)(request, response);
  const proxy = await laptop(key, home);
  await call(proxy.port, CHAT_PATH);
  await proxy.stop();
  server.answer = answer;
}

it.each([true, false])("keeps one team's waiting calls from another team's key (team known: %s)", async (known) => {
  const [home, ours, theirs] = [tempFolder(), `ours-${known}`, `theirs-${known}`];
  const key = await keyFor(ours);
  await leaveCall(key, home, known);

  const other = await laptop(await keyFor(theirs), home);
  await call(other.port, CHAT_PATH);
  await untilStored(other.port);
  await capturesOf(theirs, 1);
  expect((await other.stop()).stderr).toContain('The spool keeps 1 call for another key');

  await laptop(known ? await keyFor(ours) : key, home);
  await capturesOf(ours, 1);
  await capturesOf(theirs, 1);
});

it('delivers what 0.1.0 spooled, which names no key', async () => {
  const [home, key] = [tempFolder(), await keyFor('upgraded')];
  await leaveCall(key, home, false);
  const [segment = ''] = filesUnder(join(home, 'spool'));
  const name = `server-${createHash('sha256').update(server.url).digest('hex').slice(0, 16)}`;
  renameSync(dirname(dirname(segment)), join(home, 'spool', name));
  await laptop(key, home);
  await capturesOf('upgraded', 1);
});

it('sends no content of a team that keeps usage only, and keeps none while the server is away', async () => {
  const [home, marker, key] = [tempFolder(), newMarker(), await keyFor('legal')];
  const proxy = await laptop(key, home);
  await setKeepContent(LOCAL_ACTOR, 'legal', false);
  const { answer } = server;
  for (const [at, { request, response }] of markedConversation(marker).entries()) {
    if (at === 2) await untilStored(proxy.port).then(() => Object.assign(server, { answer: replying('{}', {}, 503) }));
    provider.answer = replying(JSON.stringify(response));
    await call(proxy.port, CHAT_PATH, { body: JSON.stringify(request) });
  }
  await expect.poll(() => filesHolding(home, marker)).toEqual([]);
  server.answer = answer;
  const captures = await capturesOf('legal', 3);
  expect(captures.map(({ session, failing }) => [session, failing])).toEqual(
    [false, true, false].map((failing) => [captures[0].session, failing]),
  );

  const lines = [...markedConversation(marker), markedTrial(marker, 'nightly', false, { prompt: undefined })];
  const folder = tempFolder({ 'calls.jsonl': lines.map((line) => JSON.stringify(line)).join('\n') });
  const imported = await runCli(['import', folder, '--server', server.url, '--json'], { env: { SKILLGAUGE_KEY: key } });
  expect(imported.json()).toMatchObject({ imported: 4, rejected: [] });
  expect(uploaded).not.toContain(marker);
  expect(await tablesHolding(marker)).toEqual([]);
});

it('does not start without a key', async () => {
  const { code, stderr } = await runCli(['proxy', '--port', '0', '--server', server.url], {
    env: providersAt(provider.url),
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining('SKILLGAUGE_KEY')]);
});

it("labels a call by the caller's own key, and all that a personal key sends as its person's", async () => {
  const personalKey = async () => {
    const user = (await signedInPerson({ roles: { desks: 'member' } })).actor.handle;
    return createKey(LOCAL_ACTOR, { team: 'desks', role: 'ingest', user });
  };
  const [own, callers] = [await personalKey(), await personalKey()];
  const shared = await createKey(LOCAL_ACTOR, { team: 'desks', role: 'ingest' });
  provider.answer = replying(chatEvent({ content: 'Hi' }) + CHAT_STREAM_END, EVENT_STREAM);
  const cwd = tempFolder({ 'a.jsonl': JSON.stringify(captureLine(1)), 'b.jsonl': JSON.stringify(captureLine(2)) });
  for (const [{ key }, file] of [
    [own, 'a.jsonl'],
    [shared, 'b.jsonl'],
  ]) {
    await call((await laptop(key)).port, CHAT_PATH, { headers: { 'x-skillgauge-key': callers.key } });
    await runCli(['import', file, '--user', 'ann', '--server', server.url], { cwd, env: { SKILLGAUGE_KEY: key } });
  }
  const users = (await capturesOf('desks', 4)).map(({ user }) => user);
  expect(users.sort()).toEqual([own.user, own.user, callers.user, 'ann'].sort());
});
