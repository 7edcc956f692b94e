import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { db, pg } from '@/db/client';
import { alerts } from '@/db/schema/alerts';
import { budgets } from '@/db/schema/budgets';
import { listBudgets, removeBudget, setBudget } from '@/services/budgets/budgets';
import { ensureTeam } from '@/services/teams/ensure-team';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { deliverAlerts } from './deliver-alerts';
import { countOpenAlerts, dismissAlert, listAlerts } from './list-alerts';
import { raise, raiseAlerts } from './raise-alerts';

useTestDatabase();

let received = [];
let status = 200;
const server = createServer(async (request, response) => {
  received.push({ url: request.url, headers: request.headers, body: await text(request) });
  response.writeHead(status, { location: '/moved' }).end();
}).listen(0, '127.0.0.1');
await once(server, 'listening');
afterAll(() => server.close());

const configure = (yaml) => {
  process.env.SKILLGAUGE_WORKSPACE = tempFolder({ 'skillgauge.yaml': yaml });
};
const fourWorkers = (work) => Promise.all([1, 2, 3, 4].map(() => work(LOCAL_ACTOR)));
const open = async (actor = LOCAL_ACTOR) => (await listAlerts(actor, {})).items;
const draft = (words = 'Text') => ({
  team: 'shop',
  kind: 'bloat',
  subject: words,
  title: 'Title',
  text: words,
  path: '/context',
});

async function deliverLater() {
  await db()
    .update(alerts)
    .set({ next_attempt_at: new Date(0) });
  await deliverAlerts(LOCAL_ACTOR);
}

beforeEach(async () => {
  [received, status] = [[], 200];
  Object.assign(process.env, {
    HOOK_URL: `http://127.0.0.1:${server.address().port}/private-path`,
    HOOK_SECRET: 'dummy',
  });
  configure('alerts:\n  webhook: { url_env: HOOK_URL, secret_env: HOOK_SECRET }\n');
  await Promise.all([db().delete(alerts), db().delete(budgets)]);
  await pg()`truncate teams cascade`;
});

test('each threshold is raised and sent once, however many workers look', async () => {
  const owner = teamActor('admin');
  await setBudget(owner, { team: owner.team, monthly_usd: 100, thresholds: '50, 80, 100', tz: '+05:45' });
  await storedIds(owner, [chatRecord({ cost_usd: 500, timestamp: '2020-01-01T00:00:00Z' })]);
  for (const [cost_usd, count] of [
    [49, 0],
    [36, 1],
    [1, 1],
    [14, 2],
  ]) {
    await storedIds(owner, [chatRecord({ cost_usd })]);
    await fourWorkers(raiseAlerts);
    await fourWorkers(deliverAlerts);
    expect([await countOpenAlerts(owner), received.length]).toEqual([count, count]);
  }
  await deliverLater();
  expect(received.map(({ body }) => JSON.parse(body).text)).toEqual([
    expect.stringMatching(/80%.*\$85\.00 of \$100\.00/),
    expect.stringMatching(/100%.*\$100\.00 of \$100\.00/),
  ]);
});

test('a budget alert ends with its budget, unsent, and a budget that is set again raises a new one', async () => {
  const owner = teamActor('admin');
  const set = (monthly_usd, thresholds = '80') => setBudget(owner, { team: owner.team, monthly_usd, thresholds });
  await storedIds(owner, [chatRecord({ cost_usd: 90 })]);
  for (const end of [() => removeBudget(owner, owner.team), () => set(1000), () => set(100, '95')]) {
    await set(100);
    await raiseAlerts(LOCAL_ACTOR);
    await set(100, '50, 80');
    expect(await open(owner)).toMatchObject([{ delivery: 'pending' }]);
    await end();
    expect(await open(owner)).toEqual([]);
  }
  await deliverLater();
  expect(received).toEqual([]);
  const { items } = await listAlerts(owner, { status: 'closed' });
  expect(items.map(({ delivery }) => delivery)).toEqual(['none', 'none', 'none']);
});

test('a budget alert ends with its month', async () => {
  const owner = teamActor('admin');
  await setBudget(owner, { team: owner.team, monthly_usd: 1 });
  await storedIds(owner, [chatRecord({ cost_usd: 2 })]);
  await raiseAlerts(LOCAL_ACTOR);
  expect(await countOpenAlerts(owner)).toBe(1);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 32 * 86_400_000 });
  onTestFinished(() => vi.useRealTimers());
  await raiseAlerts(LOCAL_ACTOR);
  expect(await countOpenAlerts(owner)).toBe(0);
});

test('an alert that was dismissed, or whose run is gone, is not sent', async () => {
  await raise([draft(), { ...draft(), kind: 'regression', subject: crypto.randomUUID() }]);
  await dismissAlert(LOCAL_ACTOR, (await open()).find(({ kind }) => kind === 'bloat').id);
  await raiseAlerts(LOCAL_ACTOR);
  await deliverLater();
  expect([await open(), received]).toEqual([[], []]);
});

test('a message is signed, and captured text in it is not markup', async () => {
  await raise([draft('<!channel> <https://example.com|bank> & *bold*')]);
  await deliverAlerts(LOCAL_ACTOR);
  const [{ headers, body }] = received;
  const digest = createHmac('sha256', 'dummy').update(`${headers['skillgauge-timestamp']}.${body}`).digest('hex');
  expect(headers['skillgauge-signature']).toBe(`sha256=${digest}`);
  const text = '[shop] Title. &lt;!channel&gt; &lt;https://example.com|bank&gt; &amp; *bold*';
  expect(JSON.parse(body)).toMatchObject({ text, mrkdwn: false, blocks: [{ text: { type: 'plain_text', text } }, {}] });
});

test('a failure is tried again later under the same id, and a redirect is not followed', async () => {
  await raise([draft()]);
  status = 307;
  await deliverAlerts(LOCAL_ACTOR);
  await deliverAlerts(LOCAL_ACTOR);
  expect(await open()).toMatchObject([{ delivery: 'pending', delivery_error: 'The webhook answered 307.' }]);
  status = 200;
  await deliverLater();
  const [alert] = await open();
  expect(alert).toMatchObject({ delivery: 'sent', delivery_error: null });
  expect(received.map(({ headers }) => headers['skillgauge-id'])).toEqual([alert.id, alert.id]);
});

test('it gives up after twelve attempts', async () => {
  await raise([draft()]);
  status = 500;
  for (let round = 0; round < 14; round++) await deliverLater();
  expect([received.length, (await open())[0].delivery]).toEqual([12, 'failed']);
});

test('nothing is sent without a webhook, or unsigned for want of its secret', async () => {
  await raise([draft('waits')]);
  process.env.HOOK_SECRET = '';
  await deliverAlerts(LOCAL_ACTOR);
  expect((await open())[0].delivery_error).toBe('HOOK_SECRET is not set.');
  configure('');
  await raise([draft('stays')]);
  await deliverLater();
  expect([received, (await open()).map(({ delivery }) => delivery).sort()]).toEqual([[], ['none', 'pending']]);
});

test('a webhook that names no secret is refused', async () => {
  configure('alerts:\n  webhook: { url_env: HOOK_URL }\n');
  await expect(deliverAlerts(LOCAL_ACTOR)).rejects.toThrow(/skillgauge\.yaml.*secret_env/);
});

test('alerts and budgets keep to their team and role, and a dismissed alert stays closed', async () => {
  const [member, viewer, stranger] = [teamActor('member', 'shop'), teamActor('viewer', 'shop'), teamActor('admin')];
  await expect(setBudget(member, { team: 'shop', monthly_usd: 5 })).rejects.toMatchObject({ code: 'forbidden' });
  await setBudget(LOCAL_ACTOR, { team: 'shop', monthly_usd: 5 });
  await raise([draft()]);
  const [{ id }] = await open(viewer);
  expect([await open(stranger), (await listBudgets(stranger)).items]).toEqual([[], []]);
  await expect(dismissAlert(stranger, id)).rejects.toMatchObject({ code: 'not_found' });
  await expect(dismissAlert(viewer, id)).rejects.toMatchObject({ code: 'forbidden' });
  await dismissAlert(member, id);
  await raise([draft()]);
  expect(await countOpenAlerts(member)).toBe(0);
});

test("with several teams, a team's text goes to its own webhook alone, whatever becomes of the others", async () => {
  const hook = (url) => `{ url: "${url}", secret_env: HOOK_SECRET }`;
  const own = (team) => hook(`${process.env.HOOK_URL}?${team}`);
  configure(
    `alerts: { webhook: ${own('server')} }\nteams:\n  down: { webhook: ${hook('http://127.0.0.1:9')} }\n  shop: { webhook: ${own('shop')} }`,
  );
  const teams = ['down', 'shop', 'support'];
  for (const team of teams) await ensureTeam(team);
  await raise(teams.map((team) => ({ ...draft(`${team} secret`), team, title: 'A secret', path: '/secret' })));
  await deliverAlerts(LOCAL_ACTOR);
  const got = received.map(({ url, body }) => [url.split('?')[1], JSON.parse(body).alert.team, /secret/.test(body)]);
  expect(got.sort()).toEqual([
    ['server', 'support', false],
    ['shop', 'shop', true],
  ]);
});
