import type { FindingReport } from '@/core/context/findings/finding';
import type { SessionContext } from '@/core/context/session-context';
import { formatUsd, usdColumn } from '@/core/format/money';
import { formatCount } from '@/core/format/number';
import { formatDay } from '@/core/time/time';
import {
  agentTraffic,
  deferredTrial,
  type Habits,
  issueList,
  OWN_TOOLS,
  prose,
  SYSTEM,
  sampleServer,
  startingDaysAgo,
} from '@/testing/agent-traffic';
import { chatRecord } from '@/testing/chat-records';
import { importRecords, MARKUP } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, visit } from './page-checks';

const test = testWithServer();
test.use({ timezoneId: 'UTC' });

const habits: Habits = {
  tools: [...OWN_TOOLS, ...sampleServer('calendar', 8)],
  system: ({ day }) => (day >= 3 ? `${SYSTEM}\n\n${MARKUP}\n${prose(73, 73_000)}` : SYSTEM),
  ask: (question) => `${prose(5, 2000)}\n\n${question}`,
  result: ({ conversation, turn }) => ((conversation + turn) % 3 === 0 ? issueList(conversation) : 'Done'),
};
const traffic = startingDaysAgo(6, [...agentTraffic(habits), deferredTrial(1, false)]);

test.beforeAll(({ server }) => importRecords(server, traffic));

test("the findings are the API's and the command's, in their order", async ({ page, server }) => {
  const errors = consoleErrors(page);
  const { items }: FindingReport = await (await page.request.get('/api/v1/context/findings')).json();
  expect(new Set(items.map(({ kind }) => kind)).size).toBe(5);
  expect((await server.cli(['context', '--json'])).json().items).toEqual(items);

  const total = items.reduce((sum, { cost_usd }) => sum + (cost_usd ?? 0), 0);
  await visit(page, '/?range=hour');
  await expect(page.getByRole('definition').filter({ hasText: formatUsd(total) })).toBeVisible();
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Context' }).click();
  const rows = page.getByRole('list', { name: 'Findings' }).locator('> li');
  await expect(rows).toHaveCount(items.length);
  for (const [index, { name, cost_usd, tokens, since }] of items.entries()) {
    await expect(rows.nth(index).getByRole('heading')).toHaveText(name);
    for (const text of [
      `${usdColumn(items.map((item) => item.cost_usd))(cost_usd)}a month`,
      `${formatCount(tokens)} tokens`,
      `since ${formatDay(since)}`,
    ]) {
      await expect(rows.nth(index)).toContainText(text);
    }
  }
  await expect(page.getByRole('definition').first()).toHaveText(formatUsd(total));
  expect(errors).toEqual([]);

  await visit(page, `/context?to=${traffic[24]?.timestamp}`);
  await expect(rows).toHaveCount(items.length - 1);
});

test('evidence leads to a context sheet, and that to its session', async ({ page }) => {
  const errors = consoleErrors(page);
  await visit(page, '/context');
  await page.getByRole('link', { name: 'First capture' }).first().click();
  await expect(page.getByText('Each share is an estimate')).toBeVisible();
  await page.getByRole('button', { name: /Tool schemas/ }).click();
  await page.getByRole('button', { name: /calendar \(8 tools\)/ }).click();
  await expect(page.getByText('action7', { exact: true })).toBeVisible();

  await page.getByRole('link', { name: 'See the session turn by turn' }).click();
  const rows = page.getByRole('table', { name: 'Input tokens per call' }).locator('tbody tr');
  await expect(rows).toHaveCount(4);
  const { turns }: SessionContext = await (
    await page.request.get(`/api/v1/context/session${new URL(page.url()).search}`)
  ).json();
  for (const [index, { input_tokens, context }] of turns.entries()) {
    for (const tokens of [input_tokens, context.system])
      await expect(rows.nth(index)).toContainText(formatCount(tokens));
  }
  expect(errors).toEqual([]);
});

test('after a large import the page says how old its findings are, until the worker has made new ones', async ({
  page,
  server,
}) => {
  const tools = [...OWN_TOOLS, ...sampleServer('archive', 4)];
  const small = Array.from({ length: 1000 }, (_, n) => chatRecord({ id: `small ${n}` }));
  await page.request.get('/api/v1/context/findings');
  await importRecords(server, [...small, ...startingDaysAgo(6, agentTraffic({ tools }))]);

  // The first answer, which may be replaced before the browser can be asked.
  const html = await (await page.goto('/context'))?.text();
  expect(html).toContain('Newer captures will show here shortly');
  await expect(page.getByRole('heading', { name: 'archive' })).toBeVisible({ timeout: 30_000 });
  await expect(page.getByText('Newer captures will show here shortly')).toBeHidden();
});
