import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { CLOSE_CALL, favoursBilling, routingWorkspace, skillFile } from '@/testing/routing-workspace';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

let provider: MockProvider;
const test = testWithServer(async () => {
  provider = await startMockProvider(favoursBilling);
  return { cwd: routingWorkspace(provider.url) };
});
test.afterAll(() => provider.close());

const PATIENT = { timeout: 60_000 };

test('a conflict is found, put to the model, seen in a run and fixed', async ({ page, server }) => {
  test.slow();
  const errors = consoleErrors(page);
  const card = (name: string) => page.getByRole('region', { name, exact: true });
  await visit(page, '/');
  await page.getByRole('link', { name: 'Routing' }).click();
  await page.getByLabel('Skills to route among').selectOption({ label: 'desk' });
  await expect(card('Expected against actual routes')).toContainText('Run this benchmark');
  await expect(card('Prompts').getByRole('listitem')).toContainText([CLOSE_CALL]);
  await expect(page.getByTitle('billing and support')).toHaveText('100');
  await expect(card('Colliding pairs')).toContainText(/customer.*invoices.*tickets/);

  await page.getByRole('textbox', { name: 'Prompt' }).fill('the forecast for Rome');
  await page.getByRole('button', { name: 'Route' }).click();
  await expect(card('Try a prompt')).toContainText('It goes to weather.');
  expect(provider.asked).toEqual([]);

  await page.getByRole('button', { name: 'Ask the model' }).click();
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText(/\d+ calls?\./);
  await page.getByRole('button', { name: 'Ask', exact: true }).click();
  await expect(card('Prompts')).toContainText('The model chose billing', PATIENT);

  await server.cli(['run', 'benchmark.yaml']);
  await visit(page, page.url());
  await expect(card('Expected against actual routes')).toContainText('3 of 4 trials went where expected');
  await expect(page.getByTitle('Expected support, went to billing')).toHaveText('1');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Propose a fix' }).click();
  await page.getByRole('button', { name: 'Test this description' }).click();
  await page.getByRole('button', { name: /^Approve/ }).waitFor(PATIENT);
  await server.cli(['approve', page.url().split('/').at(-1) ?? '']);
  expect(readFileSync(join(server.workspace, 'support/SKILL.md'), 'utf8')).toMatch(
    /description: .*tickets.*use billing/,
  );
  expect(errors).toEqual([]);
});

test('a skill is removed from the library by page or by command, and put back', async ({ page, server }) => {
  const listed = async () =>
    (await server.cli(['skills', 'list', '--json'])).json().map(({ name }: { name: string }) => name);
  await visit(page, '/skills/support');
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await page.getByRole('button', { name: 'Remove from the library' }).click();
  await expect(page.getByText('This skill was removed from the library')).toBeVisible();
  await server.cli(['skills', 'remove', 'weather']);
  expect(await listed()).toEqual(['billing']);
  await page.getByRole('button', { name: 'Put it back' }).click();
  await expect(page.getByRole('button', { name: 'Remove', exact: true })).toBeVisible();
  await server.cli(['skills', 'remove', 'weather', '--undo']);
  expect(await listed()).toEqual(['billing', 'support', 'weather']);
});

test('a reworded skill shows what it takes, in the library and on its own page', async ({ page, server }) => {
  await server.cli(['skills', 'add', '.']);
  writeFileSync(
    join(server.workspace, 'billing/SKILL.md'),
    skillFile('billing', 'Umbrella advice, and the Oslo forecast.'),
  );
  await server.cli(['skills', 'add', 'billing']);
  for (const path of ['/routing', '/skills/billing']) {
    await visit(page, path);
    await expect(page.getByText('billing takes 1 prompt from weather')).toBeVisible();
  }
});
