import { chatRecord, user } from '@/testing/chat-records';
import { importRecords } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

const test = testWithServer(() => ({ env: { SKILLGAUGE_SAMPLE: '1' } }));

test.beforeAll(({ server }) =>
  importRecords(server, [chatRecord({ team: 'shop', replyModel: 'house-model', tokens: [1_000_000, 500_000] })]),
);

test('adding a price prices the captures, and a change reaches them only by repricing', async ({ page }) => {
  const errors = consoleErrors(page);
  const cost = async () => (await (await page.request.get('/api/v1/costs?model=house-model')).json()).total.cost_usd;
  const dialog = page.getByRole('dialog');
  await visit(page, '/settings');
  await page.getByRole('button', { name: 'Add a price of house-model' }).click();
  await dialog.getByLabel('Input').fill('2');
  await dialog.getByLabel('Output').fill('99999999');
  await dialog.getByRole('button', { name: 'Save price' }).click();
  await expect(dialog.getByRole('alert')).toContainText('Output: expected at most 1,000,000');
  await expectAccessible(page);
  await dialog.getByLabel('Output').fill('4');
  await dialog.getByRole('button', { name: 'Save price' }).click();
  await expect(page.getByText('priced 1 capture that had no cost')).toBeVisible();
  expect(await cost()).toBe(4);

  await page.getByRole('button', { name: 'Change the price of house-model' }).click();
  await dialog.getByLabel('Input').fill('0.5');
  await dialog.getByRole('button', { name: 'Save price' }).click();
  await expect(page.getByRole('row', { name: /house-model/ })).toContainText('$0.50');
  expect(await cost()).toBe(4);

  await page.getByRole('button', { name: 'Reprice past captures' }).click();
  await expect(dialog).toContainText(/1 capture of house-model would change, on .*from \$4.00 to \$2.50/);
  await expectAccessible(page);
  expect(await cost()).toBe(4);
  await dialog.getByRole('button', { name: 'Reprice' }).click();
  await expect(page.getByText('The total went from $4.00 to $2.50')).toBeVisible();
  expect(await cost()).toBe(2.5);

  await page.getByRole('button', { name: 'Remove the price of house-model' }).click();
  await dialog.getByRole('button', { name: 'Remove price' }).click();
  await expect(page.getByText('Nothing is unpriced')).toBeVisible();
  expect(errors).toEqual([]);
});

test('a tier with no price is named on the capture and in Settings, and a multiplier prices it', async ({
  page,
  server,
}) => {
  const call = chatRecord({ team: 'shop', replyModel: 'gpt-5.5' });
  await importRecords(server, [{ ...call, usage: { input_tokens: 100_000, output_tokens: 0, service_tier: 'scale' } }]);
  const stored = async () => (await (await page.request.get('/api/v1/captures?model=gpt-5.5')).json()).items[0];
  const reason = page.getByText('No price is known for the "scale" tier of gpt-5.5.');
  await visit(page, `/captures/${(await stored()).id}`);
  await expect(reason).toBeVisible();

  await visit(page, '/settings');
  await expect(reason).toBeVisible();
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Add a price of gpt-5.5' }).click();
  await dialog.getByLabel('Input').fill('5');
  await dialog.getByLabel('Output').fill('30');
  await dialog.getByLabel('Multiplier for "scale"').fill('2');
  await dialog.getByRole('button', { name: 'Save price' }).click();
  await expect(page.getByRole('row', { name: /gpt-5.5/ })).toContainText('scale ×2');
  expect((await stored()).cost_usd).toBe(1);
});

test('a team that keeps usage only shows tokens and no content', async ({ page, server }) => {
  await visit(page, '/settings');
  const saved = page.waitForResponse((response) => response.request().method() === 'POST');
  await page.getByRole('switch', { name: 'Keep usage only for shop' }).click();
  await saved;
  await importRecords(server, [chatRecord({ team: 'shop', history: [user('A private matter')], tokens: [777, 1] })]);

  await visit(page, '/captures?team=shop');
  await page.getByRole('link', { name: 'Content not kept' }).click();
  await expect(page.getByText('No content was kept')).toBeVisible();
  await expect(page.getByText('The 777 input tokens')).toBeVisible();
  await expect(page.getByText('A private matter')).toHaveCount(0);
});

test('a key is shown once, works, and is refused once revoked', async ({ page, request }) => {
  const dialog = page.getByRole('dialog');
  await visit(page, '/settings/keys');
  await page.getByRole('button', { name: 'Create a key' }).click();
  await dialog.getByLabel('Name').fill('Nightly');
  await dialog.getByRole('button', { name: 'Create key' }).click();
  const key = await dialog.getByText(/^sgk_/).innerText();
  const status = async () =>
    (await request.get('/api/v1/costs', { headers: { authorization: `Bearer ${key}` } })).status();
  expect(await status()).toBe(200);
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByText(key)).toHaveCount(0);

  await page.getByRole('button', { name: 'Revoke Nightly' }).click();
  await dialog.getByRole('button', { name: 'Revoke key' }).click();
  await expect(page.getByText('No keys yet')).toBeVisible();
  expect(await status()).toBe(401);
});

test('every page says that it is sample data, and none opens without signing in', async ({ page, request }) => {
  for (const path of ['/', '/captures', '/captures/any', '/costs', '/settings']) {
    await page.goto(path);
    await expect(page.getByRole('note')).toContainText('Sample data');
    expect((await request.get(path, { maxRedirects: 0 })).headers().location).toContain('/sign-in');
  }
});

test('a chosen theme is in the HTML itself, and a narrow window has a drawer', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await visit(page, '/');
  await page.getByRole('button', { name: 'Open the menu' }).click();
  await page.getByRole('button', { name: 'Dark theme' }).click();
  await page.getByRole('link', { name: 'Costs', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'Costs', level: 1 })).toBeVisible();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  expect(await (await page.request.get('/costs')).text()).toContain('data-theme="dark"');
});
