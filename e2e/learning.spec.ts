import { readFileSync, writeFileSync } from 'node:fs';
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
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText(/not been run yet.*Testing one round/);
  await page.getByRole('button', { name: 'Start the loop' }).click();
  await expect(page.getByText('Target reached')).toBeVisible(WORKER);
  await expect(page.getByRole('region', { name: 'Candidates' })).toContainText(/Round 1\s*Kept/);
  await expect(page.getByRole('figure').locator('circle')).toHaveCount(2);
  await page.getByRole('link', { name: 'Review the proposal' }).click();
  await expect(page.getByRole('link', { name: 'a loop' })).toBeVisible();
  expect(readFileSync(join(server.workspace, SKILL), 'utf8')).toContain('monthly_revenue');
});

test('a cause opens its captures, and leads to a fix that is tested on their moments', async ({ page }) => {
  test.slow();
  await visit(page, '/failures');
  await page.getByRole('link', { name: /Unknown query/ }).click();
  await expect(page.getByText(/\d+ captures in all/)).toBeVisible();
  await page.getByRole('button', { name: 'Suggest a fix' }).first().click();
  await page.getByRole('button', { name: 'Write and test an edit' }).click();
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText(/avoids the mistake (\d+) of \1 times with the edit, and 0 of/, WORKER);
  await expect(verdict).toContainText('weaker than a full run');
  await expect(page.getByRole('region', { name: 'Moments' })).toContainText('monthly_revenue');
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

test('a failing capture leads to a fix, and a cap that ran out is raised for the next try', async ({ page }) => {
  test.slow();
  const { items } = await (await page.request.get('/api/v1/captures?failing=true')).json();
  await visit(page, `/captures/${items.at(-1).id}`);
  await page.getByRole('button', { name: 'Suggest a fix' }).click();
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText('about $');
  await page.getByLabel('Spending cap').fill('0.001');
  await page.getByRole('button', { name: 'Write and test an edit' }).click();
  await expect(page.getByText(/spending cap of \$0.001.* was reached/)).toBeVisible(WORKER);
  await page.getByRole('button', { name: 'Test again' }).click();
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText('ran out');
  await page.getByRole('button', { name: 'Test the same edit' }).click();
  await expect(page.getByText(/The score rises/)).toBeVisible(WORKER);
  await visit(page, '/proposals');
  await page.getByRole('button', { name: 'Failed' }).click();
  await expect(page.getByText(/was reached/)).toBeVisible();
});

test('a conflict is shown and settled, and a cut network loses nothing typed', async ({ page, context, server }) => {
  test.slow();
  const { items } = await (await page.request.get('/api/v1/proposals?status=pending')).json();
  const file = join(server.workspace, SKILL);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/monthly_revenue.*/, '$& Ask finance first.'));
  await visit(page, `/proposals/${items[0].id}`);
  await expect(page.getByRole('region', { name: 'Conflicts' })).toContainText(/Ask finance first.*revenue_by_month/);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Edit and test' }).click();
  const editor = page.getByLabel('SKILL.md');
  const settled = (await editor.inputValue()).replace(/<{7}.*?={7}\n(.*?)\n>{7} proposal/s, '$1 Ask finance first.');
  await editor.fill(settled);
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText('about $');
  await context.setOffline(true);
  await page.getByRole('button', { name: 'Test this text' }).click();
  await expect(page.getByRole('alert').filter({ hasText: 'nothing was sent' })).toBeVisible();
  await expect(editor).toHaveValue(settled);
  await context.setOffline(false);
  await page.getByRole('button', { name: 'Test this text' }).click();
  await expect(page.getByText(/The score rises/)).toBeVisible(WORKER);
  await expect(page.getByText('Edited', { exact: true })).toBeVisible();

  await page.getByRole('button', { name: 'Reject' }).click();
  await page.getByLabel('Reason').fill('Finance says no');
  await context.setOffline(true);
  await page.getByRole('button', { name: 'Reject proposal' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('nothing was sent');
  await context.setOffline(false);
  await page.getByRole('button', { name: 'Reject proposal' }).click();
  await expect(page.getByRole('status').filter({ hasText: 'Rejected by' })).toContainText('Finance says no');
});
