import type { Page } from '@playwright/test';
import type { Comparison } from '@/core/comparisons/comparison';
import { formatUsd } from '@/core/format/money';
import {
  formatCount,
  formatDelta,
  formatPercentDelta,
  formatRatio,
  formatScore,
  formatShare,
} from '@/core/format/number';
import type { Run } from '@/core/runs/run';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { obeysSkill, runRegression, stat, storyWorkspace } from './benchmark-story';
import { expect, testWithServer } from './fixtures';
import { visit } from './page-checks';

let provider: MockProvider;
let first: Run;
let second: Run;
let comparison: Comparison;

const test = testWithServer(async () => {
  provider = await startMockProvider(obeysSkill);
  return { cwd: storyWorkspace(provider) };
});

test.describe.configure({ mode: 'serial' });

test.beforeAll(async ({ server }) => {
  ({ first, second, comparison } = await runRegression(server));
});

test.afterAll(() => provider.close());

async function expectComparison(page: Page) {
  const { headline, evidence, score_delta, totals, token_delta_pct, cost_delta_pct } = comparison;
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(headline);
  await expect(stat(page, 'Score change')).toContainText(
    `${formatDelta(score_delta)}${formatScore(first.score)} → ${formatScore(second.score)}`,
  );
  expect(evidence).toContain('Decided by fresh trials');
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(evidence ?? '');
  await expect(stat(page, 'Score change')).not.toContainText('p =');
  await expect(stat(page, 'Tokens per run')).toContainText(
    formatPercentDelta(token_delta_pct) + formatCount(totals.baseline.tokens),
  );
  await expect(stat(page, 'Cost per run')).toContainText(
    formatPercentDelta(cost_delta_pct) + formatUsd(totals.baseline.cost_usd),
  );
  await expect(page.locator('del')).toHaveText('Answer');
  await expect(page.locator('ins')).toHaveText('Botch');
}

test('the list has the latest score and verdict, and names the line of a mistake', async ({ page }) => {
  await visit(page, '/benchmarks');
  const row = page.getByRole('row', { name: 'shop' });
  await expect(row).toContainText(`Failing${formatScore(second.score)}Regressed`);
  await expect(row.getByRole('img', { name: 'Last scores' })).toHaveAccessibleName(
    `Last scores: 100.0, ${formatScore(second.score)}`,
  );
  await expect(page.getByRole('row', { name: 'broken.yaml' })).toContainText(/broken\.yaml\D+4.*txet/);
});

test('a benchmark shows its history, trade-offs and grid', async ({ page }) => {
  await visit(page, `/benchmarks/${second.benchmark_id}`);
  const scores = page.getByRole('figure', { name: 'Chart of the score' });
  await expect(scores).toContainText(`Latest${formatScore(second.score)}`);
  await expect(scores).toContainText(second.score_interval?.map(formatScore).join(' to ') ?? 'an interval');
  await expect(scores.locator('[data-flag]')).toHaveCount(1);
  await expect(scores.getByText('v2', { exact: true })).toBeVisible();
  await expect(page.getByRole('figure', { name: 'Chart of tokens' })).toContainText(
    `Latest${formatCount(comparison.totals.candidate.tokens)}`,
  );
  await expect(page.getByRole('list', { name: 'Best trade-offs' }).getByRole('listitem')).toHaveText([
    `1firstmock/smallv1100.0 ${formatUsd(comparison.totals.baseline.cost_usd)}`,
  ]);

  const grid = page.getByRole('table', { name: 'Prompts by run' });
  await expect(grid.getByRole('link', { name: ': failed' })).toHaveCount(first.prompts_failed + second.prompts_failed);
  await page.getByRole('button', { name: 'Flaky 0' }).click();
  await expect(page.getByText('No flaky prompts')).toBeVisible();
  await page.getByRole('button', { name: 'Changed 1' }).click();
  await expect(page).toHaveURL(/show=changed/);
  await expect(grid.getByRole('rowheader')).toHaveText(['q2 Question 2']);
  await grid.getByRole('link', { name: 'q2 in second: failed' }).click();
  await expect(page.getByRole('region', { name: 'Capture' })).toContainText('Botched.');
});

test('a run shows the figures of the command line, its siblings and the failing capture', async ({ page }) => {
  await visit(page, `/runs/${second.id}`);
  const figures = {
    Score: formatScore(second.score),
    'Pass rate': formatShare(second.pass_rate),
    'pass^2': formatRatio(second.pass_k[1]),
    Tokens: formatCount(second.total_tokens),
    'Tokens per assertion passed': formatCount(second.tokens_per_assertion_passed),
    Cost: formatUsd(second.cost_usd),
  };
  for (const [label, value] of Object.entries(figures))
    await expect(stat(page, label).locator('dd').first()).toHaveText(value);
  await expect(stat(page, 'Tokens')).toContainText(`${formatCount(second.tool_schema_tokens)} in tool schemas`);
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(comparison.headline);
  await expect(page.getByRole('row', { name: 'mock/large' })).toContainText('100.0');
  await expect(page.getByRole('list', { name: 'Assertions' })).toContainText(/expected.*fine.*actual.*Botched/);
  await page.getByRole('link', { name: 'Open the failing capture' }).click();
  await expect(page.getByRole('region', { name: 'Capture' })).toContainText('Botched.');
});

test('the overview leads to the regression, down to where the conversations part', async ({ page }) => {
  await visit(page, '/');
  await page.getByRole('region', { name: 'Regressions' }).getByRole('link', { name: 'shop' }).click();
  await expect(page).toHaveURL(`/compare?baseline=${first.id}&candidate=${second.id}`);
  await expectComparison(page);
  await expect(page.getByRole('list', { name: 'Compared prompts' })).toContainText(
    /^brokenq2.*response_contains: fine/,
  );
  await expect(page.getByRole('list', { name: 'Assertions' })).toContainText(/Actual, in the candidate.*Botched/);
  await expect(page.getByText('up to the marked step, where they act differently')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Conversation' }).locator('[aria-current]')).toContainText([
    'Fine.',
    'Botched.',
  ]);

  await page.getByRole('button', { name: 'All 4' }).click();
  await page.getByRole('link', { name: 'Conversations of q3' }).click();
  await expect(page.getByRole('region', { name: 'Conversations: q3' })).toContainText(
    'Both said and called the same things.',
  );
});

test('a skill opens on the difference of its last two versions', async ({ page }) => {
  await visit(page, '/');
  await page.getByRole('link', { name: 'Skills', exact: true }).click();
  await page.getByRole('table', { name: 'Skills' }).getByRole('link', { name: 'guide' }).click();
  await expectComparison(page);
  await expect(page.getByText('Rule 1 stays')).toHaveCount(0);
  await page.getByRole('button', { name: 'Unified' }).click();
  await page.getByRole('button', { name: '13 unchanged lines' }).click();
  await expect(page.getByText('Rule 1 stays')).toHaveCount(1);
  await page.getByLabel('To version').selectOption('1');
  await expect(page.getByText('v1 scored 100.0')).toBeVisible();
});

test('runs are picked, pinned and scheduled', async ({ page }) => {
  await visit(page, `/benchmarks/${second.benchmark_id}`);
  await page.getByRole('button', { name: 'Pin first as the baseline' }).click();
  await expect(page.getByText('New runs are compared with first')).toBeVisible();

  await page.getByRole('button', { name: 'Schedule' }).click();
  await page.getByLabel('Cron expression').fill('every day');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('dialog')).toContainText('five fields');
  await page.getByLabel('Cron expression').fill('0 6 29 2 *');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Next run')).toContainText('Feb 29');

  await page.getByLabel('Pick second', { exact: true }).check();
  await page.getByLabel('Pick first').check();
  await page.getByRole('link', { name: 'Compare', exact: true }).click();
  await expect(page).toHaveURL(`/compare?baseline=${first.id}&candidate=${second.id}`);
});

test('a regression stands on the skill’s page until it is accepted', async ({ page }) => {
  await visit(page, '/skills/guide');
  await expect(page.getByText('Unresolved regression in shop')).toBeVisible();
  await page.getByRole('button', { name: 'Accept as the baseline' }).click();
  await expect(page.getByText('Unresolved regression in shop')).toHaveCount(0);
  await visit(page, '/benchmarks');
  await expect(page.getByRole('link', { name: 'Accepted' })).toBeVisible();
});

test('addresses that lead nowhere say so, and no page shows without a sign-in', async ({ page, server }) => {
  const missing = ['/runs/none', '/benchmarks/none', '/skills/none', '/skills/guide?to=9'];
  for (const path of missing) expect((await page.goto(path))?.status()).toBe(404);
  await page.goto('/compare?baseline=first&candidate=none');
  await expect(page.getByText('There is no run "none".')).toBeVisible();
  for (const path of [...missing, '/benchmarks', '/skills', '/compare']) {
    expect((await fetch(server.url + path, { redirect: 'manual' })).headers.get('location')).toContain('/sign-in');
  }
});
