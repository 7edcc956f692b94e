import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { CORRECT, SKILL, testWithFaultySkill, WORKER } from './faulty-workspace';
import { expect } from './fixtures';
import { visit } from './page-checks';

const test = testWithFaultySkill();

/** Resolves with the finished run's score. */
async function runBenchmark(page: Page, suggestion: string): Promise<number> {
  await page.getByRole('button', { name: /^Run / }).click();
  await page.getByRole('button', { name: 'Start the run' }).click();
  await expect(page.getByRole('button', { name: suggestion })).toBeVisible(WORKER);
  return Number(await page.locator('dt:text-is("Score") + dd').innerText());
}

test('from a failing run to an approved fix and a better score', async ({ page, server }) => {
  test.slow();
  const onDisk = () => readFileSync(join(server.workspace, SKILL), 'utf8');
  await visit(page, '/benchmarks');
  const before = await runBenchmark(page, 'Suggest a fix');
  expect(before).toBeLessThan(80);

  await test.step('the failing capture says why', async () => {
    const run = page.url();
    const failing = page.getByRole('link', { name: 'Open the failing capture' });
    if ((await failing.count()) === 0) await page.getByRole('button', { name: /revenue-january/ }).click();
    await failing.first().click();
    await expect(page).toHaveURL(/capture/);
    await expect(page.getByText(/Unknown query/).last()).toBeVisible();
    await visit(page, run);
  });

  await test.step('a fix is written and tested', async () => {
    await page.getByRole('button', { name: 'Suggest a fix' }).click();
    await page.getByRole('button', { name: 'Write and test an edit' }).click();
    await expect(page.getByText(/The score rises from [\d.]+ to 100.0 on \d held-out prompts/)).toBeVisible(WORKER);
    await expect(page.getByRole('region', { name: 'The edit' })).toContainText('revenue_by_month');
    await expect(page.getByRole('link', { name: /^Proposals 1/ })).toBeVisible();
    const patch = await page.getByRole('link', { name: 'Download patch' }).getAttribute('href');
    expect(await (await page.request.get(patch ?? '')).text()).toMatch(/^\+.*revenue_by_month/m);
    expect(onDisk()).toContain('monthly_revenue');
  });

  await test.step('approval writes the next version', async () => {
    await page.getByRole('button', { name: 'Approve' }).click();
    await page.getByRole('button', { name: 'Approve and write' }).click();
    await expect(page.getByText(/Approved as v2/)).toBeVisible();
    expect(onDisk()).toBe(CORRECT);
  });

  await test.step('the next run scores better', async () => {
    await page.getByRole('link', { name: 'Go to benchmark' }).click();
    expect(await runBenchmark(page, 'Suggest a saving')).toBeGreaterThan(before + 20);
    await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(/improved/i, WORKER);
  });

  await test.step('the diff shows what changed, and the old version can be restored', async () => {
    await visit(page, '/skills/sales-reports?from=1&to=2');
    await expect(page.getByText('monthly_revenue', { exact: true }).filter({ visible: true })).toBeVisible();
    await expect(page.getByText('revenue_by_month', { exact: true }).filter({ visible: true })).toBeVisible();
    await page.getByRole('button', { name: 'Restore v1' }).first().click();
    await page.getByRole('button', { name: 'Restore this version' }).click();
    await expect.poll(onDisk).toContain('monthly_revenue');
  });
});
