import type { FindingReport } from '@/core/context/findings/finding';
import { formatUsd } from '@/core/format/money';
import { loggedSession } from '@/testing/logged-session';
import { importRecords, MARKUP } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, visit } from './page-checks';

const test = testWithServer();
test.use({ timezoneId: 'UTC' });

const session = `night ${MARKUP}`;
const records = loggedSession({ session, start: Date.UTC(2026, 4, 4) }, [
  { tool: ['Bash', { command: 'git log -p' }, 120_000] },
  {},
  { minutes: 30, cold: true },
  {},
]);

test.beforeAll(({ server }) => importRecords(server, records));

test('an old history has savings, and a finding leads to the session that says why', async ({ page }) => {
  const errors = consoleErrors(page);
  const { items }: FindingReport = await (await page.request.get('/api/v1/context/findings')).json();
  expect(items.map(({ kind }) => kind)).toEqual(['cache_expiry', 'long_context']);
  await visit(page, '/context');
  await expect(page.getByText('the 30 days to May 4, 2026')).toBeVisible();
  const first = page.getByRole('list', { name: 'Findings' }).locator('> li').first();
  await expect(first).toContainText(`${formatUsd(items[0]?.spent_usd)} in this range`);
  await first.getByRole('link', { name: /^night/ }).click();
  const reasons = page.getByRole('list', { name: 'Reasons for the cost' });
  await expect(reasons).toContainText('The cache expired during 1 pause');
  await expect(reasons).toContainText('120,000 tokens from git log');
  await expect(page.getByRole('region', { name: 'Input tokens per call' }).getByText('Tool results')).toBeVisible();
  expect(errors).toEqual([]);
});

test('the Costs page and both commands give the same reasons', async ({ page, server }) => {
  const [{ why }] = (await server.cli(['costs', '--sessions', '1', '--json'])).json().items;
  expect(why).toContain('The cache expired');
  expect((await server.cli(['costs', '--sessions', '1'])).stdout).toContain(why);
  expect((await server.cli(['context', '--session', session])).stdout).toContain(why);
  await visit(page, '/costs');
  await page.getByRole('region', { name: 'Most expensive sessions' }).getByText(why).click();
  await expect(page.getByRole('list', { name: 'Reasons for the cost' })).toBeVisible();
});
