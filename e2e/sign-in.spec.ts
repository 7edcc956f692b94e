import { chatRecord } from '@/testing/chat-records';
import { startServe } from '@/testing/start-serve';
import { expect, testWithServer } from './fixtures';

const test = testWithServer();

test('a visitor is told how to get a link, and the link signs them in under either host name', async ({
  page,
  server,
}) => {
  await page.context().clearCookies();
  await page.goto('/captures');
  await expect(page.getByText('skillgauge sign-in', { exact: true })).toBeVisible();
  await page.goto('/sign-in/link?token=wrong');
  await expect(page.getByText('That link no longer works')).toBeVisible();

  for (const host of ['127.0.0.1', 'localhost']) {
    await page.goto(server.signInUrl.replace('127.0.0.1', host));
    await expect(page).toHaveURL(server.url.replace('127.0.0.1', host));
    await expect(page.getByRole('link', { name: 'Captures', exact: true })).toBeVisible();
  }
});

test('signing out ends the session, and `sign-in` gives a new link', async ({ page, server }) => {
  const cookies = await page.context().cookies();
  await page.goto('/settings');
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page).toHaveURL('/sign-in');
  await page.context().addCookies(cookies);
  expect((await page.request.get('/api/v1/captures')).status()).toBe(401);

  await page.goto((await server.cli(['sign-in', '--json'])).json().url);
  await expect(page).toHaveURL('/');
});

test('after signing out, neither Back nor another tab shows what the person saw', async ({ page, server }) => {
  const data = { ...chatRecord({}), project: 'private-project' };
  await page.request.post('/api/v1/captures', { headers: { origin: server.url }, data });
  const tab = await page.context().newPage();
  for (const one of [tab, page]) {
    await one.goto('/captures?range=all');
    await expect(one.locator('main')).toContainText('private-project');
  }
  await page.getByRole('link', { name: 'Costs', exact: true }).click();
  await expect(page).toHaveURL('/costs');
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page).toHaveURL('/sign-in');
  await expect(tab).toHaveURL(/\/sign-in/);
  for (const _ of ['costs', 'captures']) {
    await page.goBack();
    await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
    expect(await page.content()).not.toContain('private-project');
  }
});

test('a tab drops its pages once somebody else has signed in, or its session has ended elsewhere', async ({
  page,
  server,
}) => {
  await page.goto('/captures');
  const sidebar = page.getByRole('complementary', { name: 'Sidebar' });
  await expect(sidebar).toContainText('server admin');
  const invited = await server.cli(['users', 'invite', 'next@example.com', '--team', 'shop', '--json']);
  const tab = await page.context().newPage();
  await tab.goto(invited.json().url);
  await tab.getByLabel('Your name').fill('Next person');
  await tab.getByLabel('Password', { exact: true }).fill('a few plain words');
  await tab.keyboard.press('Enter');
  await expect(sidebar).toContainText('Next person');

  await sidebar.getByRole('link', { name: 'Costs' }).click();
  await expect(page).toHaveURL('/costs');
  await server.cli(['users', 'remove', 'next@example.com']);
  await page.goBack();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
});

test('two servers on one host keep their own sessions, and a restart keeps them but not the link', async ({
  page,
  request,
}) => {
  const other = await startServe();
  try {
    await page.goto(other.signInUrl);
    expect((await page.request.get('/api/v1/captures')).status()).toBe(200);
  } finally {
    await other.stop();
  }
  const restarted = await startServe({ home: other.home });
  try {
    expect((await page.request.get(`${restarted.url}/api/v1/captures`)).status()).toBe(200);
    expect((await request.get(other.signInUrl.replace(other.url, restarted.url))).url()).toContain('link=expired');
  } finally {
    await restarted.stop();
  }
});

test('on a server that others can reach a link works once, and a preview does not use it up', async ({
  page,
  browser,
  request,
}) => {
  const shared = await startServe({ env: { SKILLGAUGE_URL: 'http://skillgauge.example.com' } });
  try {
    const local = `http://127.0.0.1:${(await shared.waitFor(/"port":(\d+)/))[1]}`;
    const link = shared.signInUrl.replace(shared.url, local);
    const prefetch = { 'sec-fetch-user': '?1', 'sec-purpose': 'prefetch;prerender' };
    for (const options of [{}, { method: 'HEAD' }, { headers: prefetch }]) await request.fetch(link, options);
    expect((await request.get(`${local}/api/v1/me`)).status()).toBe(401);

    await page.goto((await request.get(link)).url());
    await page.getByRole('button', { name: 'Sign in' }).click();
    await expect(page).toHaveURL(`${local}/`);

    const reader = await browser.newPage();
    await reader.goto(link);
    await expect(reader.getByText('That link no longer works')).toBeVisible();
    const fresh = (await shared.cli(['sign-in', '--json'])).json().url.replace(shared.url, local);
    await reader.goto(fresh);
    await expect(reader).toHaveURL(`${local}/`);
    expect((await request.get(fresh).then((answer) => answer.text())).includes('no longer works')).toBe(true);
    await reader.close();
  } finally {
    await shared.stop();
  }
});

test('the cookie writes only from our own pages', async ({ page, server }) => {
  const post = async (headers: Record<string, string>) =>
    (await page.request.post('/api/v1/captures', { headers, data: '{"messages":[]}' })).status();
  expect(await post({ origin: server.gatewayUrl })).toBe(403);
  expect(await post({})).toBe(403);
  expect(await post({ origin: server.url })).toBe(200);
});

test('every API error has one shape', async ({ request, server }) => {
  const headers = { authorization: `Bearer ${await server.createKey('shop', 'ingest')}` };
  const cases = [
    [401, 'unauthenticated', '/api/v1/captures', {}],
    [401, 'unauthenticated', '/api/v1/costs', { headers: { authorization: 'Bearer wrong' } }],
    [403, 'forbidden', '/api/v1/captures', { headers }],
    [403, 'forbidden', '/api/health', { headers: { host: 'rebound.example' } }],
    [404, 'not_found', '/api/v1/nothing', { headers }],
    [404, 'not_found', '/api/auth/sign-up/email', { headers, method: 'POST' }],
    [405, 'invalid', '/api/v1/costs', { headers, method: 'PUT' }],
    [400, 'invalid', '/api/v1/captures/%E0', { headers }],
  ] as const;
  for (const [status, code, path, options] of cases) {
    const response = await request.fetch(path, options);
    expect([response.status(), await response.json()], path).toEqual([
      status,
      { error: { code, message: expect.any(String) } },
    ]);
  }
  expect((await (await request.get('/api/v1/openapi.json', { headers })).json()).openapi).toBe('3.1.0');
});
