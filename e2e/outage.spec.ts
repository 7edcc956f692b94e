import { chatRecord } from '@/testing/chat-records';
import { type StoppablePostgres, startStoppablePostgres } from '@/testing/stoppable-postgres';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

let postgres: StoppablePostgres;
const test = testWithServer(async () => {
  postgres = await startStoppablePostgres();
  return { env: { DATABASE_URL: postgres.url } };
});
test.afterAll(() => postgres.stop());

test('an unknown address and an unknown run are not found, and lead back', async ({ page }) => {
  for (const path of ['/nowhere', '/runs/none']) {
    expect((await page.goto(path))?.status()).toBe(404);
    await expect(page).toHaveTitle('Not found · Skillgauge');
    await expect(page.getByRole('link', { name: 'Go to the overview' })).toBeVisible();
  }
  await expectAccessible(page);
});

test('with the database down a page says so, keeps its address, and comes back', async ({ page }) => {
  await visit(page, '/');
  await postgres.stop();
  await page.getByRole('link', { name: 'Costs' }).click();
  await expect(page.getByText('The database is not answering')).toBeVisible();
  await page.reload();
  await expect(page.getByText('The database is not answering')).toBeVisible();
  await expect(page).toHaveURL('/costs');
  await expectAccessible(page);

  await postgres.start();
  await expect(page.getByText('No costs yet')).toBeVisible({ timeout: 60_000 });
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
});

test('an import that fails keeps its file, and sends it again', async ({ page, context }) => {
  await visit(page, '/captures');
  await page.getByRole('button', { name: 'Import' }).click();
  await context.setOffline(true);
  const buffer = Buffer.from(JSON.stringify(chatRecord({ timestamp: new Date().toISOString() })));
  await page.locator('input[type=file]').first().setInputFiles({ name: 'calls.jsonl', mimeType: 'text/plain', buffer });
  const files = page.getByRole('list', { name: 'Files' });
  await expect(files).toContainText('the server could not be reached');
  await context.setOffline(false);
  await files.getByRole('button', { name: 'Try again' }).click();
  await expect(files).toContainText('1 capture imported');
  await expect(files).not.toContainText('could not be reached');
});

test('a form keeps what was typed whatever goes wrong, and says what did', async ({ page, context, server }) => {
  await visit(page, '/costs');
  await page.getByRole('button', { name: 'Set a budget' }).click();
  const dialog = page.getByRole('dialog');
  const amount = dialog.getByLabel('US dollars a month');
  await amount.fill('123');
  async function expectRefusal(text: string | RegExp) {
    await dialog.getByRole('button', { name: 'Save' }).click();
    await expect(dialog.getByRole('alert')).toContainText(text);
    await expect(amount).toHaveValue('123');
  }

  await dialog.getByLabel('Alert at').fill('80, most, all');
  await dialog.getByLabel('Time zone').fill('Mars');
  await expectRefusal(/^Alert at, in percent: expected whole percentages [^:]*Time zone: /);
  await dialog.getByLabel('Alert at').fill('80');
  await dialog.getByLabel('Time zone').fill('UTC');

  await context.setOffline(true);
  await expectRefusal('The server cannot be reached');
  await context.setOffline(false);

  await page.route('/costs', (route) => route.abort(), { times: 1 });
  await expectRefusal('The connection broke');

  await postgres.stop();
  await expectRefusal('The database is not answering');
  await postgres.start();
  await expect.poll(async () => (await page.request.get('/api/v1/me')).status()).toBe(200);

  const cookies = await context.cookies();
  await context.clearCookies();
  await expectRefusal('You are signed out');
  await expect(dialog.getByRole('link', { name: 'Sign in' })).toHaveAttribute('target', '_blank');
  await expectAccessible(page);
  await context.addCookies(cookies);

  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toBeHidden();
  const budgets = await (await page.request.get(`${server.url}/api/v1/budgets`)).json();
  expect(budgets.items).toMatchObject([{ monthly_usd: 123, thresholds: [80] }]);
});

test('with the network cut a page stays, and a link is followed once it is back', async ({ page, context }) => {
  await visit(page, '/costs');
  await context.setOffline(true);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByLabel('Sidebar').getByRole('alert')).toContainText('The server cannot be reached');
  await page.getByRole('link', { name: 'Captures' }).first().click();
  await expect(page.getByText('This page carries on by itself')).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Costs', exact: true })).toBeVisible();
  await context.setOffline(false);
  await expect(page).toHaveURL('/captures');
  await expect(page.getByText('This page carries on by itself')).toBeHidden();
});
