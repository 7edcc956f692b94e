import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BENCHMARK, SKILL, testWithFaultySkill, WORKER } from './faulty-workspace';
import { expect } from './fixtures';
import { expectAccessible, visit } from './page-checks';

const test = testWithFaultySkill();

test.describe.configure({ mode: 'serial' });

test('a loop goes from the benchmark page to one proposal, and changes no file', async ({ page, server }) => {
  test.slow();
  await visit(page, '/benchmarks');
  await page
    .getByRole('link', { name: /sales-reports/ })
    .first()
    .click();
  await page.getByRole('button', { name: 'Improve in a loop' }).click();
  await page.getByRole('button', { name: 'Start the loop' }).click();
  await expect(page.getByText('Target reached')).toBeVisible(WORKER);
  await expect(page.getByRole('region', { name: 'Candidates' })).toContainText(/Round 1\s*Kept/);
  await expect(page.getByRole('figure').locator('circle')).toHaveCount(2);
  await page.getByRole('link', { name: 'Review the proposal' }).click();
  await expect(page.getByRole('link', { name: 'a loop' })).toBeVisible();
  expect(readFileSync(join(server.workspace, SKILL), 'utf8')).toContain('monthly_revenue');
});

test('a cause opens its captures, and a fix that their results cannot judge is untested', async ({ page }) => {
  test.slow();
  await visit(page, '/failures');
  await page.getByRole('link', { name: /Unknown query/ }).click();
  await expect(page.getByText(/\d+ captures in all/)).toBeVisible();
  await page.getByRole('button', { name: 'Suggest a fix' }).click();
  await page.getByRole('button', { name: 'Write and test an edit' }).click();
  await expect(page.getByText(/It is untested, because .*revenue_by_month/)).toBeVisible(WORKER);
  await expect(page.getByText('Untested', { exact: true })).toBeVisible();
});

test('a capture takes a note, and becomes the prompt that was shown', async ({ page, server }) => {
  const { items } = await (await page.request.get('/api/v1/captures?failing=true')).json();
  await visit(page, `/captures/${items.at(-1).id}`);
  await page.getByRole('button', { name: 'Add a note' }).click();
  await page.getByRole('textbox', { name: 'Note' }).fill('<b>Renamed</b> in November');
  await page.getByRole('button', { name: 'Save the note' }).click();
  await expect(page.getByRole('list', { name: 'Notes' })).toContainText('<b>Renamed</b> in November');

  await page.getByRole('button', { name: 'Add to benchmark' }).click();
  const benchmark = page.getByRole('combobox', { name: 'Benchmark' });
  await expect(benchmark).toHaveValue(BENCHMARK);
  await page.getByRole('button', { name: 'Show the YAML' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('has this prompt already');
  await benchmark.selectOption('');
  await page.getByRole('textbox', { name: 'New file' }).fill('traffic.yaml');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Show the YAML' }).click();
  const shown = await page.getByRole('dialog').locator('pre').textContent();
  await page.getByRole('button', { name: 'Write it' }).click();
  await expect(page.getByText('The prompt was added')).toBeVisible();
  expect(readFileSync(join(server.workspace, 'traffic.yaml'), 'utf8')).toBe(shown);
  expect((await server.cli(['run', 'traffic.yaml', '--json'])).json()).toMatchObject({
    status: 'complete',
    passed: false,
  });
});
