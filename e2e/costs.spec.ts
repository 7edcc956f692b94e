import type { Page } from '@playwright/test';
import type { CostReport } from '@/core/capture/views';
import { formatUsd } from '@/core/format/money';
import { formatCount } from '@/core/format/number';
import { formatDay } from '@/core/format/time';
import { chatRecord } from '@/testing/chat-records';
import { importRecords } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

const ZONE = 'Australia/Eucla';
const test = testWithServer();
test.use({ timezoneId: ZONE });

const MODELS = ['gpt-5-mini', 'gpt-4o', 'house-model'];
const records = Array.from({ length: 30 }, (_, index) =>
  chatRecord({
    team: index % 2 ? 'shop' : 'support',
    replyModel: MODELS[index % 3],
    tokens: [10_000 * (index + 1), 700],
    usage_estimated: index < 4,
    timestamp: new Date(Date.UTC(2025, 9, 1, 5 * index)).toISOString(),
  }),
);

test.beforeAll(({ server }) => importRecords(server, records));

const rowsBy = (page: Page, group: string) => page.getByRole('table', { name: `Cost by ${group}` }).locator('tbody tr');

test("the figures are the API's, by team, model and day in the viewer's zone", async ({ page }) => {
  const errors = consoleErrors(page);
  await visit(page, '/costs');
  await expect(page.getByText(ZONE)).toBeVisible();
  await expect(page.getByLabel('Time range')).toHaveValue('all');

  for (const group of ['team', 'model', 'day'] as const) {
    const report: CostReport = await (await page.request.get(`/api/v1/costs?group_by=${group}&tz=${ZONE}`)).json();
    await expect(page.getByRole('definition').first()).toHaveText(formatUsd(report.total.cost_usd));
    await expect(rowsBy(page, group)).toHaveCount(report.rows.length);
    for (const row of report.rows) {
      const name = group === 'day' ? formatDay(row.day ?? '') : (row[group] ?? '');
      const cells = rowsBy(page, group).filter({ hasText: name }).locator('td');
      await expect(cells.nth(1)).toHaveText(formatCount(row.captures));
      await expect(cells.nth(2)).toHaveText(formatCount(row.input_tokens));
      await expect(cells.nth(6)).toHaveText(formatUsd(row.cost_usd));
    }
  }
  await expect(page.getByText('Leaves out 10 unpriced captures')).toBeVisible();
  await expect(page.getByText('4 with estimated usage')).toBeVisible();
  await expect(page.locator('.recharts-bar')).toHaveCount(2);
  await expectAccessible(page);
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
  await visit(page, '/costs?team=shop');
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
