import type { Page } from '@playwright/test';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { importRecords } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

const test = testWithServer();
test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

const at = (seconds: number) => new Date(Date.UTC(2024, 2, 1, 0, 0, seconds)).toISOString();

/** 120 calls, each with all of its history. The 70th asks for a tool, which fails. */
const messages = Array.from({ length: 120 }, (_, turn) => [
  turn === 70 ? toolResult('call_of_turn_70', 'Error: the shelf is empty') : user(`Question ${turn + 1}.`),
  turn === 69 ? callsTool('call_of_turn_70', 'count_stock', { item: 'kettle' }) : assistant(`Answer ${turn + 1}.`),
]).flat();
const session = Array.from({ length: 120 }, (_, turn) =>
  chatRecord({
    session: 'long',
    timestamp: at(turn * 2),
    duration_ms: 1200,
    ttft_ms: 300,
    history: messages.slice(0, 2 * turn + 1),
    reply: messages[2 * turn + 1],
  }),
);

test.beforeAll(({ server }) => importRecords(server, session));

const timing = (page: Page) => page.getByRole('figure', { name: 'Timing' });

test('a capture has a waterfall whose rows open, and its request as curl', async ({ page }) => {
  const errors = consoleErrors(page);
  await visit(page, '/captures?failing=true');
  await page.locator('tbody tr').click();
  await expect(timing(page).getByRole('listitem')).toHaveText(['gpt-5-mini1.2 s', 'count_stock~800 ms']);
  await expect(timing(page).getByRole('img', { name: 'Starts at 0 ms, first token after 300 ms' })).toBeVisible();
  await timing(page)
    .getByRole('button', { name: /count_stock/ })
    .click();
  await expect(timing(page)).toContainText('the shelf is empty');

  await page.getByRole('button', { name: 'Copy as curl' }).click();
  await expect(page.getByText('It reads your key from OPENAI_API_KEY')).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^curl .*chat\/completions[\s\S]+Question 70\./,
  );
  await expectAccessible(page);
  expect(errors).toEqual([]);
});

test('a capture leads to its turn, and a failure to its call', async ({ page }) => {
  const errors = consoleErrors(page);
  const turns = page.getByRole('list', { name: 'Turns' });
  await visit(page, '/captures');
  await page.getByRole('link', { name: 'Question 115.' }).click();
  await page.getByRole('link', { name: 'Whole session' }).click();
  await expect(turns.getByText('Answer 115.')).toBeInViewport();
  await expect(turns.getByText(/^Question/)).toHaveCount(19);

  await page.getByRole('button', { name: 'Previous turns' }).click();
  await turns.getByRole('link', { name: /the shelf is empty/ }).click();
  await expect(turns.getByRole('button', { name: /count_stock.*the shelf is empty/ })).toBeInViewport();
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Continue from turn 101' }).click();
  await expect(turns.getByText('Question 102.')).toBeInViewport();
  await page.getByRole('tab', { name: 'Timing' }).click();
  await timing(page).getByRole('button').first().click();
  await expect(timing(page)).toContainText('Answer 51.');
  await expectAccessible(page);
  expect(errors).toEqual([]);
  expect((await page.goto('/captures/session?session=none'))?.status()).toBe(404);
});

test("a provider's long error is shown to its end, and its cause is not called unpriced", async ({ page, server }) => {
  const message = `${'The request has a field that is not known. '.repeat(12)}Send "file_id" in its place.`;
  await importRecords(server, [{ ...chatRecord({ team: 'refused' }), status: 400, response: { error: { message } } }]);
  await visit(page, '/failures?team=refused');
  await expect(page.locator('tbody tr')).not.toContainText('unpriced');
  await page.locator('tbody tr').getByRole('link').first().click();
  await page.getByRole('table', { name: 'Captures' }).getByRole('link').click();
  await expect(page.getByRole('region', { name: 'Failure', exact: true })).toContainText(message);
});
