import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { chatRecord, user } from '@/testing/chat-records';
import { FAILED_TRIAL, HOSTILE, HUGE, importRecords, MARKUP } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

const test = testWithServer();
test.use({ timezoneId: 'Australia/Eucla' });

const numbered = Array.from({ length: 60 }, (_, number) =>
  chatRecord({
    team: 'bulk',
    history: [user(`Order number ${number}`)],
    timestamp: new Date(Date.UTC(2024, 2, 1, 15, 59 - number)).toISOString(),
  }),
);
const marked = chatRecord({
  team: 'marked',
  replyModel: 'simulated-small',
  partial: true,
  cut: true,
  usage_estimated: true,
});

test.beforeAll(({ server }) => importRecords(server, [FAILED_TRIAL, HOSTILE, HUGE, marked, ...numbered]));

const rows = (page: Page) => page.locator('tbody tr');
const panel = (page: Page) => page.getByRole('region', { name: 'Capture', exact: true });

test('one click on a failing capture shows the conversation, the failed call and why', async ({ page }) => {
  const errors = consoleErrors(page);
  await visit(page, '/captures?failing=true');
  await rows(page).filter({ hasText: 'HTTP 404' }).getByText('gpt-5-mini').click();

  const failure = panel(page).getByRole('region', { name: 'Failure' });
  for (const text of [
    'A tool call failed',
    'https://shop.example/stok',
    'No route /stok',
    'A reply with "42"',
    'No such text',
  ]) {
    await expect(failure).toContainText(text);
  }
  await expect(panel(page).getByRole('list', { name: 'Conversation' })).toContainText('I could not find out.');
  await expect(panel(page)).toContainText('first token 310 ms');
  await expectAccessible(page);

  await page.reload();
  await panel(page).getByRole('link', { name: 'Open as a page' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('How many kettles are in stock?');
  await page.getByRole('tab', { name: 'Context' }).click();
  await expect(page.getByText('The 1,200 input tokens')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'stock-check' }).click();
  await expect(rows(page)).toHaveCount(1);
  expect(errors).toEqual([]);
});

test('filters survive a reload, and Back undoes them one at a time', async ({ page }) => {
  await visit(page, '/captures');
  await page.getByLabel('Team', { exact: true }).selectOption('bulk');
  await expect(rows(page).first()).toContainText('Order number 0');
  await page.getByRole('searchbox').fill('order 42');
  await expect(rows(page)).toHaveCount(1);

  await page.reload();
  await expect(page.getByRole('searchbox')).toHaveValue('order 42');
  await page.getByRole('button', { name: 'Failing' }).click();
  await expect(page.getByText('No captures match these filters')).toBeVisible();
  await page.goBack();
  await expect(rows(page)).toHaveText([/Order number 42/]);
  await page.goBack();
  await expect(rows(page)).toHaveCount(50);
  await expect(page.getByRole('searchbox')).toHaveValue('');
  await expect(page.getByLabel('Team', { exact: true })).toHaveValue('bulk');
});

test("dates are the viewer's, and a filter that makes no sense says why", async ({ page }) => {
  // Midnight in Eucla is 15:15 UTC.
  await visit(page, '/captures?from=2024-03-01&to=2024-03-01');
  await expect(rows(page)).toHaveCount(15);
  await expect(rows(page).first().locator('time')).toHaveAttribute('title', 'Mar 1, 2024, 23:59:00 (Australia/Eucla)');

  await visit(page, '/captures?from=yesterday');
  await expect(page.getByText('from: expected a date')).toBeVisible();
  await page.getByRole('link', { name: 'Clear filters' }).click();
  await expect(rows(page)).toHaveCount(50);
});

test('the keyboard steps through captures, across pages', async ({ page }) => {
  await visit(page, '/captures?team=bulk');
  await page.getByRole('link', { name: 'Order number 48' }).click();
  await expect(panel(page).getByRole('heading')).toHaveText('Order number 48');
  for (const [key, number] of [
    ['j', 49],
    ['ArrowDown', 50],
    ['j', 51],
    ['k', 50],
    ['ArrowUp', 49],
  ] as const) {
    await page.keyboard.press(key);
    await expect(panel(page).getByRole('heading')).toHaveText(`Order number ${number}`);
  }
  await page.keyboard.press('Escape');
  await expect(panel(page)).toHaveCount(0);
  await expect(page.getByRole('link', { name: 'Order number 49' })).toBeFocused();
});

test('a capture says what is estimated, unpriced, partial, cut or simulated', async ({ page }) => {
  await visit(page, '/captures?team=marked');
  for (const mark of ['Partial', 'Cut', 'Simulated', '~100', 'unpriced']) await expect(rows(page)).toContainText(mark);
});

test('captured markup stays text on every page', async ({ page }) => {
  const errors = consoleErrors(page);
  const expectText = async () => {
    await expect(page.locator('main')).toContainText('<img src="/leak"');
    await expect(page.locator('main b, main img, main script, a[href="/leak"]')).toHaveCount(0);
  };
  for (const path of ['/', '/costs', '/settings', `/captures?${new URLSearchParams({ session: MARKUP })}`]) {
    await visit(page, path);
    await expectText();
  }
  await rows(page).getByRole('link').click();
  for (const name of ['Conversation', 'Assertions', 'Context', 'Raw']) {
    await panel(page).getByRole('tab', { name }).click();
    await expectText();
  }
  await expectAccessible(page);
  expect(errors).toEqual([]);
});

test('500 turns and a 5 MB result reach the page a little at a time', async ({ page }) => {
  const shown = () => panel(page).evaluate((element) => element.textContent.length);
  await visit(page, '/captures?q=whole+log');
  await rows(page).getByRole('link').click();
  await panel(page)
    .getByRole('button', { name: /^read_log/ })
    .click();
  await panel(page)
    .getByRole('button', { name: /Show more \(5,24\d,\d+ characters left/ })
    .click();
  await panel(page).getByRole('button', { name: 'Show 100 of 998 earlier steps' }).click();
  await expect(panel(page).getByText('Answer 498')).toBeVisible();
  expect(await shown()).toBeLessThan(100_000);
  await panel(page).getByRole('tab', { name: 'Raw' }).click();
  await expect(panel(page).getByText('[1,001 items]')).toBeVisible();
  expect(await shown()).toBeLessThan(100_000);
});

test('a capture that does not exist says so', async ({ page }) => {
  expect((await page.goto('/captures/nothing'))?.status()).toBe(404);
  await expect(page.getByText('There is nothing at this address')).toBeVisible();
  await page.goto('/captures?capture=nothing');
  await expect(panel(page)).toContainText('There is no capture with the id "nothing"');
});

test('the page needs under 300 KB of gzipped script, with a capture open', async ({ page }) => {
  const sizes: Promise<number>[] = [];
  page.on('response', (response) => {
    if (response.request().resourceType() === 'script')
      sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  await visit(page, '/captures?team=shop');
  await rows(page).getByRole('link').click();
  await expect(panel(page).getByRole('tablist')).toBeVisible();
  const total = (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
  expect(total).toBeGreaterThan(0);
  expect(total).toBeLessThan(300_000);
});
