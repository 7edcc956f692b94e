import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import type { CostReport } from '@/core/captures/views';
import { GROUP_NAMES } from '@/core/costs/views';
import { formatUsd, usdColumn } from '@/core/format/money';
import { formatCount, formatPercentDelta } from '@/core/format/number';
import { formatDay } from '@/core/time/time';
import { callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { importRecords } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

const ZONE = 'Australia/Eucla';
const test = testWithServer();
test.use({ timezoneId: ZONE });

const MODELS = ['gpt-5-mini', 'gpt-4o', 'house-model'];
const USES_TOOLS = [
  callsTool('1', 'read_skill', { name: 'orders' }),
  toolResult('1', 'Look orders up.'),
  callsTool('2', 'mcp__github__search'),
  toolResult('2', '[]'),
];
const records = Array.from({ length: 30 }, (_, index) =>
  chatRecord({
    team: index % 2 ? 'shop' : 'support',
    replyModel: MODELS[index % 3],
    history: [user(`Question ${index}`), ...(index % 5 === 1 ? USES_TOOLS : [])],
    ...(index % 4 === 1 && { user: 'night-shift', project: 'help-desk', usage: { cache_read_tokens: 8000 } }),
    ...(index === 6 && { run: 'nightly', prompt: 'stock', assertions: [{ type: 'regex', passed: false }] }),
    tokens: [10_000 * (index + 1), 700],
    usage_estimated: index < 4,
    timestamp: new Date(Date.UTC(2025, 9, 1, 5 * index)).toISOString(),
  }),
);

test.beforeAll(({ server }) => importRecords(server, records));

const rowsBy = (page: Page, group: string) => page.getByRole('table', { name: `Cost by ${group}` }).locator('tbody tr');

test("the figures are the API's, for every grouping, in the viewer's zone", async ({ page }) => {
  const errors = consoleErrors(page);
  await visit(page, '/costs');
  await expect(page.getByText(ZONE)).toBeVisible();
  await expect(page.getByLabel('Time range')).toHaveValue('all');

  for (const group of ['team', 'model', 'project', 'user', 'skill', 'server', 'day'] as const) {
    const label = GROUP_NAMES[group];
    if (group !== 'team')
      await page.getByRole('group', { name: 'Group by' }).getByRole('button', { name: label }).click();
    const report: CostReport = await (await page.request.get(`/api/v1/costs?group_by=${group}&tz=${ZONE}`)).json();
    await expect(page.getByRole('definition').first()).toHaveText(formatUsd(report.total.cost_usd));
    await expect(rowsBy(page, label)).toHaveCount(report.rows.length);
    for (const row of report.rows) {
      const name = group === 'day' ? formatDay(row.day ?? '') : (row[group] ?? `No ${label}`);
      const cells = rowsBy(page, label).filter({ hasText: name }).locator('td');
      await expect(cells.nth(1)).toHaveText(formatCount(row.captures));
      await expect(cells.nth(2)).toHaveText(formatCount(row.input_tokens));
      await expect(cells.nth(6)).toHaveText(usdColumn([report.total.cost_usd])(row.cost_usd));
    }
  }
  await expect(page.getByText('Leaves out 10 unpriced captures')).toBeVisible();
  await expect(page.getByText('4 with estimated usage')).toBeVisible();
  await expect(page.locator('.recharts-bar')).toHaveCount(2);
  expect(errors).toEqual([]);
});

test('a table keeps its order over a reload, with unpriced rows last', async ({ page }) => {
  await visit(page, '/costs');
  await expect(page.getByText(ZONE)).toBeVisible();
  await expect(rowsBy(page, 'model')).toContainText(['gpt-4o', 'gpt-5-mini', 'house-model']);
  await page.getByRole('table', { name: 'Cost by model' }).getByRole('button', { name: 'Cost' }).click();
  await expect(page).toHaveURL(/model_sort=cost/);
  await page.reload();
  await expect(rowsBy(page, 'model')).toContainText(['gpt-5-mini', 'gpt-4o', 'house-model']);
});

test('a row opens exactly the captures behind it', async ({ page }) => {
  await visit(page, '/costs?team=shop&by=day');
  await expect(page.getByText(ZONE)).toBeVisible();
  const captures = rowsBy(page, 'day').filter({ hasText: 'Oct 2, 2025' }).locator('td').nth(1);
  await expect(captures).toHaveText('2');
  await captures.click();
  await expect(page.getByRole('table', { name: 'Captures' }).locator('tbody tr')).toHaveText([
    /shop.*Oct 2/,
    /shop.*Oct 2/,
  ]);
});

test('an empty range offers a way out', async ({ page }) => {
  await visit(page, '/costs');
  await expect(page.getByText(ZONE)).toBeVisible();
  await page.getByLabel('Time range').selectOption('Last 7 days');
  await page.getByRole('link', { name: 'Show all costs' }).click();
  await expect(rowsBy(page, 'team')).toHaveCount(2);
});

const stat = (page: Page, label: string) =>
  page.locator('dl > div').filter({ has: page.getByRole('term').getByText(label) });
const capturesListed = (page: Page) => page.getByRole('table', { name: 'Captures' }).locator('tbody tr');

test("the summary, sessions, what-if and CSV are the API's", async ({ page }) => {
  const range = 'from=2025-10-02&to=2025-10-03';
  const api = async (path: string, more = '') =>
    (await page.request.get(`/api/v1/costs${path}?${range}&tz=${ZONE}${more}`)).json();
  const [summary, sessions, other] = await Promise.all([
    api('/summary'),
    api('/sessions'),
    api('/what-if', '&on=gpt-5'),
  ]);
  await visit(page, `/costs?${range}`);
  await expect(page.getByText(ZONE)).toBeVisible();

  const change = formatPercentDelta((summary.total.cost_usd / summary.previous.total.cost_usd - 1) * 100);
  await expect(page.getByText(`${change} on ${formatUsd(summary.previous.total.cost_usd)}`)).toBeVisible();
  const figures = {
    'Saved by caching': summary.cache.saved_usd,
    'Spent on failures': summary.failing.cost_usd,
    'Spent on benchmarks': summary.benchmark.cost_usd,
  };
  for (const [label, usd] of Object.entries(figures)) {
    expect(usd).toBeGreaterThan(0);
    await expect(stat(page, label).getByRole('definition').first()).toHaveText(
      usdColumn([summary.total.cost_usd])(usd),
    );
  }
  const costliest = page.getByRole('region', { name: 'Most expensive sessions' }).getByRole('link').first();
  await expect(costliest).toContainText(sessions.items[0].title);
  await expect(costliest).toContainText(sessions.items[0].why);
  await expect(costliest).toContainText(formatUsd(sessions.items[0].cost_usd));

  await page.getByLabel('Model to price on').fill('gpt-5');
  await page.getByRole('button', { name: 'Price it' }).click();
  await expect(page.getByText(`${formatUsd(other.cost_usd)} in place of ${formatUsd(other.actual_usd)}`)).toBeVisible();

  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export CSV').click()]);
  expect(download.suggestedFilename()).toBe('costs-2025-10-02-to-2025-10-03.csv');
  const lines = (await readFile(await download.path(), 'utf8')).trim().split('\n');
  expect(lines).toHaveLength((await api('', '&group_by=day,team,model')).rows.length + 1);

  await stat(page, 'Spent on failures').getByRole('link').click();
  await expect(capturesListed(page)).toHaveCount(summary.failing.captures);
});

test('a link shows the same rows in another time zone', async ({ page, browser, server }) => {
  const storageState = {
    cookies: (await page.context().cookies()).filter(({ name }) => !/zone|tz/.test(name)),
    origins: [],
  };
  const context = await browser.newContext({ baseURL: server.url, timezoneId: 'America/Los_Angeles', storageState });
  const colleague = await context.newPage();
  const day = 'from=2025-10-01&to=2025-10-01';
  const pinned = /tz=Australia(%2F|\/)Eucla/;

  await visit(page, '/captures');
  await page.getByLabel('Time range').selectOption('Choose dates');
  await page.getByLabel('Last day').fill('2025-10-01');
  await expect(capturesListed(page)).toHaveCount(4);
  await visit(colleague, page.url());
  await expect(colleague.getByTitle(ZONE)).toBeVisible();
  await expect(capturesListed(colleague)).toHaveCount(4);
  await colleague.getByRole('button', { name: 'Remove the time zone filter' }).click();
  await expect(capturesListed(colleague)).toHaveCount(7);

  // A link that names no zone is read in the viewer's, which then joins it.
  for (const path of ['/captures', '/costs', '/failures', '/context', '/settings/audit'].map((to) => `${to}?${day}`)) {
    await visit(page, path);
    await expect(page).toHaveURL(pinned);
  }
  await visit(page, '/');
  await page.getByLabel('Time range').selectOption('Last month');
  await expect(page).toHaveURL(pinned);
  await visit(colleague, page.url());
  await colleague.getByRole('link', { name: 'All costs' }).click();
  await expect(colleague).toHaveURL(/costs\?range=last-month&tz=Australia/);
  await context.close();
});

test('a row filters the page, and the row for none opens its captures', async ({ page }) => {
  await visit(page, '/costs?by=skill');
  await expect(page.getByText(ZONE)).toBeVisible();
  await page.getByRole('link', { name: 'Show only orders' }).click();
  await expect(rowsBy(page, 'skill')).toHaveCount(1);
  await page.getByRole('button', { name: 'Remove the skill filter' }).click();
  await page.getByRole('link', { name: 'No skill' }).click();
  await expect(capturesListed(page)).toHaveCount(24);
});

test('a budget that is nearly spent raises an alert, which can be dismissed', async ({ page, server }) => {
  test.slow();
  await importRecords(server, [chatRecord({ team: 'shop', cost_usd: 9 })]);
  await visit(page, '/costs');
  await expect(page.getByText(ZONE)).toBeVisible();
  await page.getByRole('button', { name: 'Set a budget' }).click();
  await page.getByRole('dialog').getByRole('combobox').selectOption('shop');
  await page.getByLabel('US dollars a month').fill('10');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('link', { name: '$9.00 of $10.00' })).toBeVisible();
  const forecast = await (await page.request.get(`/api/v1/costs/forecast?tz=${ZONE}`)).json();
  await expect(stat(page, 'Forecast')).toContainText(`${formatUsd(forecast.spent_usd)} so far`);

  const open = async () => (await (await page.request.get('/api/v1/alerts')).json()).items;
  await expect.poll(open, { timeout: 90_000 }).toHaveLength(1);
  await visit(page, '/');
  await expect(page.getByText('shop: 90% of budget')).toBeVisible();
  await page.getByRole('link', { name: /^Alerts\s*1/ }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Alerts');
  await expect(page.getByText('80% of the budget')).toBeVisible();
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await expect(page.getByText('No open alerts')).toBeVisible();
});

test('a budget that stops its team says so on every page, and lifts when it is raised', async ({ page, server }) => {
  await importRecords(server, [chatRecord({ team: 'support', cost_usd: 9 })]);
  await visit(page, '/costs');
  await page.getByRole('button', { name: 'Set a budget' }).click();
  await page.getByRole('dialog').getByRole('combobox').selectOption('support');
  await page.getByLabel('US dollars a month').fill('8');
  await page.getByLabel('Stop the team when the budget is spent').check();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save' }).click();
  const banner = page.getByText('Stopped by a spent budget: support.');
  await expect(banner).toBeVisible();
  await expect(page.getByText('Model calls are refused, and queued work is paused')).toBeVisible();

  await page.getByRole('button', { name: 'Edit the budget of support' }).click();
  await page.getByLabel('US dollars a month').fill('80');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Stops when spent.')).toBeVisible();
  await expect(banner).toBeHidden();
});
