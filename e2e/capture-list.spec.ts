import type { Page } from '@playwright/test';
import { callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { importRecords } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

const test = testWithServer();
test.use({ timezoneId: 'UTC' });

const FAILED = [{ type: 'right', passed: false }];

/** Two an hour for three days. Every fourth is failing, and of the other model. */
const hourly = Array.from({ length: 144 }, (_, number) =>
  chatRecord({
    team: 'bulk',
    history: [user(`Order number ${number}`)],
    timestamp: new Date(Date.UTC(2024, 2, 3, 23, 45 - 30 * number)).toISOString(),
    ...(number % 4 === 0 && { replyModel: 'gpt-4o', assertions: FAILED }),
  }),
);

test.beforeAll(({ server }) => importRecords(server, hourly));

const rows = (page: Page) => page.locator('tbody tr');
const matches = (page: Page) => page.getByRole('region', { name: 'Matches' });
const histogram = (page: Page) => page.getByRole('slider', { name: 'Captures over time' });
const heading = (page: Page) => page.getByRole('region', { name: 'Capture', exact: true }).getByRole('heading');

test('counts follow the other filters, and the rows do not wait for them', async ({ page }) => {
  await page.route('**/captures/counts?*', (route) => route.abort());
  await visit(page, '/captures?team=bulk');
  await expect(matches(page)).toContainText('could not be counted');
  await expect(rows(page)).toHaveCount(50);
  const before = await rows(page).first().boundingBox();
  await page.unrouteAll();
  const errors = consoleErrors(page);
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(matches(page)).toContainText('144 captures36 failing (25%)');
  expect(await rows(page).first().boundingBox()).toEqual(before);

  const models = page.getByLabel('Model', { exact: true });
  await expect(models.locator('option')).toHaveText(['All models', 'gpt-5-mini (108)', 'gpt-4o (36)']);
  await page.getByRole('searchbox').fill('number 2');
  await models.selectOption('gpt-4o');
  await expect(models.locator('option')).toHaveText(['All models', 'gpt-4o', 'gpt-5-mini (8)']);
  await expect(page.getByRole('button', { name: 'Failing 3' })).toBeVisible();
  await expectAccessible(page);
  expect(errors).toEqual([]);
});

test('a click, a drag or the keyboard narrows the range, and Back widens it', async ({ page }) => {
  const errors = consoleErrors(page);
  await visit(page, '/captures?team=bulk');
  const { x, y, width } = await histogram(page).boundingBox();
  const bar = (index: number): [number, number] => [x + ((index + 0.5) * width) / 72, y + 20];
  const range = page.getByLabel('Time range').locator(':checked');
  const expectNarrowed = async (label: string, count: number) => {
    await expect(range).toHaveText(label);
    await expect(rows(page)).toHaveCount(count);
    await expect(matches(page)).toHaveText(new RegExp(`^${count} captures`));
    await page.goBack();
    await expect(matches(page)).toHaveText(/^144 captures/);
  };

  await page.mouse.click(...bar(5));
  await expectNarrowed('Mar 1, 2024, 05:00 – 06:00', 2);
  await page.mouse.move(...bar(47));
  await page.mouse.down();
  await page.mouse.move(...bar(24), { steps: 3 });
  await page.mouse.up();
  await expectNarrowed('Mar 2, 2024', 48);

  await histogram(page).focus();
  for (const key of ['End', 'ArrowLeft', 'Shift+ArrowLeft']) await page.keyboard.press(key);
  await expect(histogram(page)).toHaveAttribute('aria-valuetext', 'Mar 3, 2024, 21:00 – 23:00: 4 captures, 1 failing');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expectNarrowed('Mar 3, 2024, 21:00 – 23:00', 4);
  expect(errors).toEqual([]);
});

test('from a shared link to a later page, the keyboard steps back into the page before', async ({ page }) => {
  const { items, next_cursor } = await (await page.request.get('/api/v1/captures?team=bulk&limit=100')).json();
  await visit(page, `/captures?team=bulk&cursor=${next_cursor}`);
  await rows(page).first().click();
  await expect(heading(page)).toHaveText('Order number 100');
  await page.keyboard.press('k');
  await expect(heading(page)).toHaveText('Order number 99');
  await expect(page).toHaveURL(new RegExp(items[99].id));
  await expect(rows(page).first()).toContainText('Order number 50');
});

test('the live tail obeys the filters, shows late captures, and moves no row that is being read', async ({
  page,
  server,
}) => {
  const errors = consoleErrors(page);
  const arrive = (prompt: string, fields = {}) =>
    chatRecord({ team: 'live', history: [user(prompt)], assertions: FAILED, ...fields });
  await visit(page, '/captures?team=live&failing=true');
  await page.getByRole('button', { name: 'Live' }).click();
  await expect(page.getByText('Waiting for captures')).toBeVisible();
  await importRecords(server, [
    arrive('First'),
    arrive('Fine', { assertions: [] }),
    arrive('Theirs', { team: 'other' }),
  ]);
  await expect(rows(page)).toHaveText([/First/]);

  await rows(page).click();
  const read = page.locator('tr[aria-current]');
  const place = await read.boundingBox();
  await importRecords(server, [arrive('Stored late', { timestamp: '2020-01-01T00:00:00Z' })]);
  const show = page.getByRole('button', { name: 'Show 1 new capture' });
  await expect(show).toBeVisible();
  expect(await read.boundingBox()).toEqual(place);
  await expectAccessible(page);
  await show.click();
  await expect(rows(page)).toHaveText([/Stored late/, /First/]);
  await expect(matches(page)).toContainText('2 captures');
  expect(errors).toEqual([]);
});

test('the live tail asks nothing in a hidden tab, says when it is cut off, and then catches up', async ({
  page,
  server,
}) => {
  const hide = (hidden: boolean) =>
    page.evaluate((value) => Object.defineProperty(document, 'hidden', { value, configurable: true }), hidden);
  await page.clock.install();
  await visit(page, '/captures?team=hidden&live=true');
  await hide(true);
  let asked = 0;
  await page.route('**/captures/tail?*', (route) => {
    asked++;
    return route.abort();
  });
  await importRecords(server, [chatRecord({ team: 'hidden' })]);
  await page.clock.runFor(20_000);
  expect(asked).toBe(0);
  await hide(false);
  await expect(page.getByText('The live tail keeps trying')).toBeVisible();
  await page.unrouteAll();
  await expect(rows(page)).toHaveText([/Hello/]);
});

test('an open capture shows the failure that the next call brings', async ({ page, server }) => {
  const [asking, call] = [user('Is it in stock?'), callsTool('call_late', 'stock')];
  await importRecords(server, [chatRecord({ team: 'late', history: [asking], reply: call })]);
  await visit(page, '/captures?team=late');
  await rows(page).click();
  await expect(heading(page)).toHaveText('Is it in stock?');
  const history = [asking, call, toolResult('call_late', 'Error: the warehouse is closed')];
  await importRecords(server, [chatRecord({ team: 'late', history })]);
  await expect(page.getByRole('region', { name: 'Failure' })).toContainText('the warehouse is closed');
});

test('the Failures page leads to every cause', async ({ page, server }) => {
  const word = (number: number) => [...String(number)].map((digit) => 'klmnopqrst'[+digit]).join('');
  const failing = (number: number) =>
    chatRecord({ team: 'causes', id: word(number), assertions: [{ type: `is_${word(number)}`, passed: false }] });
  await importRecords(server, [...Array(201).keys()].map(failing));
  await visit(page, '/failures?team=causes');
  const pager = page.getByRole('navigation', { name: 'Pages of causes' });
  for (const shown of ['101–200', '201–201']) {
    await pager.getByRole('button', { name: 'Next causes' }).click();
    await expect(pager).toContainText(`${shown} of 201 causes`);
  }
  await expect(rows(page)).toHaveCount(1);
});
