import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { loadSettings } from '@/adapters/files/workspace';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { fillVariables } from '@/core/connectors/variables';
import { checkConnectors as doctor } from '@/services/system/doctor/needs-checks';
import { toolsFor } from '@/testing/benchmark-tools';
import { useTestDatabase } from '@/testing/database';
import { freePort } from '@/testing/free-port';
import { callbackFrom, startOAuthServer } from '@/testing/oauth-server';
import { runCli, startCli } from '@/testing/run-cli';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { replying, startUpstream } from '@/testing/upstream';
import { auditConnectors } from './audit-connectors';
import { checkedConnectors } from './check-connectors';
import { connectorsForLaunch, exportConnectors } from './export-connectors';
import { listConnectors } from './list-connectors';
import { logInToConnector, logOutOfConnector } from './log-in';

useTestDatabase();
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});
const COMMAND = '`skillgauge mcp login desk`';

async function setUp(legacy = undefined) {
  const server = await startOAuthServer(legacy);
  onTestFinished(server.close);
  const [cwd, home] = [tempFolder(), tempFolder()];
  vi.stubEnv('SKILLGAUGE_WORKSPACE', cwd).stubEnv('SKILLGAUGE_HOME', home);
  const register = (desk) => writeFileSync(join(cwd, 'skillgauge.yaml'), JSON.stringify({ connectors: { desk } }));
  register({ url: server.url });
  return { server, register, cwd, home };
}

const browser = async (url) => void (await fetch(url));
const logIn = (show = browser, target = 'desk', warn = () => {}) =>
  logInToConnector(LOCAL_ACTOR, target, { show, warn });
const listed = async (dialling = true) => (await listConnectors(LOCAL_ACTOR, dialling))[0];
const openDesk = async () =>
  (await toolsFor({ connectors: ['desk'] }, { connectors: loadSettings().connectors })).forTrial();
const expectNoToken = (server, value) => {
  expect(server.issued.length).toBeGreaterThan(0);
  for (const token of server.issued) expect(JSON.stringify(value)).not.toContain(token.slice(0, 20));
};

test('a server that needs a login gives the command wherever it is met, until the login is made', async () => {
  const { server } = await setUp();
  const needed = expect.stringContaining(COMMAND);
  expect(await doctor(loadSettings(), [])).toMatchObject([{ status: 'warn', fix: needed }]);
  expect([await listed(), await listed(false)]).toMatchObject([{ reason: needed }, { reason: needed }]);
  await expect(auditConnectors(LOCAL_ACTOR, [])).rejects.toThrow(COMMAND);
  await expect(openDesk()).rejects.toThrow(COMMAND);
  expect(await checkedConnectors(teamActor())).toMatchObject([{ problem: needed, logged_in: false }]);
  expect((await connectorsForLaunch(LOCAL_ACTOR, 'codex')).notes).toEqual([needed]);
  expect(server.requests).toEqual([]);

  await expect(logInToConnector(teamActor(), 'desk', {})).rejects.toMatchObject({ code: 'forbidden' });
  expect(await logIn()).toMatchObject({ name: 'desk', tools: 1 });
  expect(await checkedConnectors(teamActor())).toMatchObject([{ problem: null, logged_in: true }]);
  expect(await doctor(loadSettings(), [])).toMatchObject([{ status: 'ok' }]);
  expect(await auditConnectors(LOCAL_ACTOR, [])).toMatchObject({ servers: [{ name: 'desk' }] });

  expect(await logOutOfConnector(LOCAL_ACTOR, 'desk')).toMatchObject({ logged_out: true, revoked: true });
  expect(await checkedConnectors(teamActor())).toMatchObject([{ problem: needed, logged_in: false }]);
  expect((await fetch(server.url, { headers: { authorization: `Bearer ${server.issued[0]}` } })).status).toBe(401);
});

test.each(['stateless', 'reject'])(
  'tokens stay in one private file, whatever the server repeats (%s)',
  async (legacy) => {
    const { server, home } = await setUp(legacy);
    await logIn();
    const outcome = await (await openDesk()).call('whoami', {});
    expect(outcome).toMatchObject({ result: expect.stringContaining('called whoami with Bearer'), error: null });
    const exported = exportConnectors(LOCAL_ACTOR, 'codex', {});
    expect(exported.logins).toEqual([{ name: 'desk', how: '`codex mcp login desk`' }]);
    expectNoToken(server, [outcome, exported, await listed()]);

    const folder = join(home, 'mcp-logins');
    const files = readdirSync(folder).map((name) => join(folder, name));
    expect([folder, ...files].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
    await logOutOfConnector(LOCAL_ACTOR, 'desk');
    expectNoToken(server, readFileSync(files[0], 'utf8'));
  },
);

test('a changed URL gets no token, even on the same host', async () => {
  const { server, register } = await setUp();
  await logIn();
  const other = await startUpstream();
  onTestFinished(other.close);
  other.answer = replying('', {}, 401);
  for (const url of [other.url, `${server.url}?other`]) {
    register({ url });
    expect(await listed()).toMatchObject({ logged_in: false, reason: expect.stringContaining(COMMAND) });
  }
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  expect(server.refreshes).toBe(0);
});

test('a token is renewed when it is refused and before it expires, once for all who share it', async () => {
  const { server } = await setUp();
  vi.setSystemTime(Date.now() - 3590_000);
  await logIn();
  const trials = await Promise.all([openDesk(), openDesk(), openDesk()]);
  async function callAll(refreshes) {
    const outcomes = await Promise.all([...trials, ...trials].map((trial) => trial.call('whoami', {})));
    expect(outcomes.map(({ error }) => error)).toEqual(Array(6).fill(null));
    expectNoToken(server, outcomes);
    expect(server.refreshes).toBe(refreshes);
  }
  await callAll(0);
  server.expireAccessTokens();
  await callAll(1);
  vi.useRealTimers();
  await callAll(2);
});

test('an outage of the authorization server loses no login, and a revoked one asks for another', async () => {
  const { server } = await setUp();
  await logIn();
  server.rules.outage = 503;
  vi.setSystemTime(Date.now() + 3590_000);
  expect(await listed()).toMatchObject({ ready: true });
  server.expireAccessTokens();
  expect(await listed()).toMatchObject({ logged_in: true, reason: expect.stringContaining('could not be renewed') });
  server.rules.outage = undefined;
  expect(await listed()).toMatchObject({ ready: true });
  server.revokeAll();
  expect(await listed()).toMatchObject({ logged_in: false, reason: expect.stringContaining(COMMAND) });
});

test('a scope that the server asks for later is added by the next login', async () => {
  const { server } = await setUp();
  await logIn();
  server.rules.scope = 'write';
  expect((await listed()).reason).toContain(`with the scope "write". Run ${COMMAND}`);
  await logIn();
  for (server.rules.scope of ['read', 'write']) expect(await listed()).toMatchObject({ ready: true });
});

test('an answer with the wrong state is turned away, and the right one still works', async () => {
  const { server } = await setUp();
  const warn = vi.fn();
  async function show(url, offer) {
    const right = await callbackFrom(url);
    const wrong = right.replace('state=', 'state=x');
    expect([(await fetch(wrong)).status, offer(wrong)]).toEqual([400, expect.stringContaining('"state"')]);
    expect(server.issued).toEqual([]);
    await fetch(right);
  }
  expect(await logIn(show, 'desk', warn)).toMatchObject({ tools: 1 });
  expect(warn).toHaveBeenCalledOnce();
});

test('a login that is denied, or answered by another issuer, fails and leaves the earlier one', async () => {
  const { server } = await setUp();
  await logIn();
  await expect(logIn(async (url) => browser((await callbackFrom(url)).replace('iss=', 'iss=x')))).rejects.toThrow(
    'Issuer mismatch',
  );
  server.rules.denies = true;
  await expect(logIn()).rejects.toThrow('The login to desk failed: it was denied (access_denied).');
  expect([server.issued.length, (await listed()).ready]).toEqual([2, true]);
});

test("a configured client is used where none may register, and gets none of the connector's headers", async () => {
  const { server, register } = await setUp();
  const redirect = `http://127.0.0.1:${await freePort()}/back`;
  server.rules.client = { id: 'ours', secret: 'dummy-secret', redirect };
  await expect(logIn()).rejects.toThrow('client_id');
  const oauth = { client_id: 'ours', client_secret_env: 'DESK_SECRET', redirect_url: redirect };
  register({ url: server.url, headers: { 'x-tenant': 'shop' }, oauth });
  await expect(logIn()).rejects.toThrow('DESK_SECRET is not set');
  vi.stubEnv('DESK_SECRET', 'dummy-secret');
  await logIn();
  vi.stubEnv('DESK_SECRET', '');
  server.expireAccessTokens();
  expect([(await listed()).ready, server.refreshes]).toEqual([true, 1]);
  expect(server.requests.filter(({ headers }) => headers['x-tenant'])).toEqual([]);
});

test('a connector that a benchmark defines is logged in to by its URL', async () => {
  const { server, register } = await setUp();
  register({ command: 'desk' });
  await expect(logIn()).rejects.toThrow('desk is a local command');
  const open = () => toolsFor({ connectors: { desk: { url: server.url } } });
  await expect(open()).rejects.toThrow(`\`skillgauge mcp login ${server.url}\``);
  await logIn(browser, server.url);
  expect((await open()).forTrial().tools).toContainEqual(expect.objectContaining({ name: 'whoami' }));
});

test("a connector's own key is sent as it is, and its refusal is no call for a login", async () => {
  const { server, register } = await setUp();
  await logIn();
  register({ url: server.url, headers: { Authorization: 'Bearer dummy' } });
  expect(await listed()).toMatchObject({ logged_in: false, reason: 'the server answered HTTP 401 Unauthorized' });
  await expect(logIn()).rejects.toThrow('Authorization header of its own');
});

test.each([
  ['stateless', 'legacy'],
  ['reject', 'auto'],
])('a launched client uses the login through a relay, and never sees a token (%s)', async (legacy, mode) => {
  const { server } = await setUp(legacy);
  await logIn();
  const { servers, env, close } = await connectorsForLaunch(LOCAL_ACTOR, 'claude');
  onTestFinished(close);
  const { url, headers } = servers.desk;
  expect((await fetch(url, { method: 'POST' })).status).toBe(403);
  const client = new Client({ name: 'agent', version: '1' }, { versionNegotiation: { mode } });
  const requestInit = { headers: { authorization: fillVariables(headers.Authorization, env) } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  onTestFinished(() => client.close());
  server.expireAccessTokens();
  const reply = await client.callTool({ name: 'whoami' });
  expect(reply.content[0].text).toContain('called whoami');
  expectNoToken(server, [reply, servers, env]);
  server.revokeAll();
  await expect(client.callTool({ name: 'whoami' })).rejects.toThrow(COMMAND);
});

test('the command takes a pasted address, and two processes then share one renewal', async () => {
  const { server, cwd, home } = await setUp();
  const login = startCli(['mcp', 'login', 'desk', '--json'], { cwd, home });
  onTestFinished(() => void login.child.kill());
  const [, url] = await login.waitFor(/\n(http\S+)\n/);
  login.child.stdin.write(`not an address\n${await callbackFrom(url)}\n`);
  const ended = await login.ended;
  expect([ended.code, ended.json()]).toMatchObject([0, { name: 'desk', tools: 1 }]);
  expect(ended.stderr).toContain('Give the whole address');

  server.expireAccessTokens();
  // Long enough for the second to arrive while the first renews.
  server.rules.delay_ms = 500;
  const lists = await Promise.all([1, 2].map(() => runCli(['mcp', 'list'], { cwd, home })));
  for (const { stdout } of lists) expect(stdout).toContain('ready, 1 tool, logged in');
  expect(server.refreshes).toBe(1);
  expectNoToken(server, [ended, lists]);
});
