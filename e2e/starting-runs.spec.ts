import type { Run } from '@/core/runs/run';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { obeysSkill, runRegression, stat, storyWorkspace, writeGuide } from './benchmark-story';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

let provider: MockProvider;
let first: Run;
let second: Run;

const test = testWithServer(async () => {
  provider = await startMockProvider(obeysSkill);
  return { cwd: storyWorkspace(provider) };
});

test.describe.configure({ mode: 'serial' });

test.beforeAll(async ({ server }) => {
  ({ first, second } = await runRegression(server));
  await server.cli(['runs', 'pin', 'first']);
});

test.afterAll(() => provider.close());

test('a version with no run says so, and is run and confirmed from its page', async ({ page, server }) => {
  writeGuide(server.workspace, 'Answer every question.');
  await server.cli(['skills', 'add', 'guide']);
  await visit(page, '/skills/guide');
  await expect(page.getByText('v3 has no complete run')).toBeVisible();
  await page.context().setOffline(true);
  await page.getByRole('button', { name: 'Run v3' }).click();
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText('The server cannot be reached');
  await page.context().setOffline(false);
  await page.getByRole('button', { name: 'Estimate again' }).click();
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText(/Estimated cost: about \$/);
  await page.getByLabel('Spending cap').fill('0.001');
  await page.getByRole('button', { name: 'Start the run' }).click();
  await expect(page.getByRole('alert').filter({ hasText: 'Its last run did not finish' })).toContainText('cap');

  await page.getByRole('button', { name: 'Run v3' }).click();
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText(/Estimated cost: about \$/);
  await page.getByRole('button', { name: 'Start the run' }).click();
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText('Inconclusive');
  await expect(page.getByRole('button', { name: 'Run more trials' })).toHaveCount(0);
  await page.getByRole('button', { name: 'Confirm 1 change' }).click();
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText('The candidate: 3 trials');
  await page.getByRole('button', { name: 'Run fresh trials' }).click();
  await expect(verdict).toContainText('Improved: 1 prompt is confirmed fixed');
});

test('a run starts from the page, shows its progress, and can be cancelled and resumed', async ({ page, server }) => {
  provider.script = (asked) => (asked.prompt === 'Question 4' ? new Promise(() => {}) : obeysSkill(asked));
  await visit(page, '/benchmarks');
  await page.getByRole('button', { name: 'Run shop' }).click();
  await page.getByLabel('Trials of each prompt').fill('1');
  await expect(page.getByRole('region', { name: 'Estimate' })).toContainText('mock/small: 4 trials');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Start the run' }).click();
  await expect(page.getByRole('progressbar')).toHaveAttribute('aria-valuenow', '75');
  await expect(page.getByText('3 of 4 trials')).toBeVisible();
  await expectAccessible(page);

  await page.context().setOffline(true);
  await expect(page.getByText('This page carries on by itself')).toBeVisible();
  await expect(page.getByText('3 of 4 trials')).toBeVisible();
  await page.context().setOffline(false);

  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('This run has 3 of its 4 trials scored')).toBeVisible();
  provider.script = obeysSkill;
  await page.getByRole('button', { name: 'Resume' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toBeVisible();

  const id = new URL(page.url()).pathname.split('/').at(-1) ?? '';
  const stored = (await server.cli(['compare', 'first', id, '--json'])).json();
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(stored.headline);
  await expect(stat(page, 'Pass rate')).toContainText('4 of 4 prompts');
});

test('an inconclusive comparison is run again with more trials', async ({ page, server }) => {
  // Fresh trials that all pass show the flip to be flaky, which leaves more trials as the way to settle it.
  provider.script = (asked) =>
    obeysSkill({ ...asked, results: asked.results.map((text) => text.replace('Botch', '')) });
  await server.cli(['compare', second.id, first.id, '--confirm']);
  provider.script = obeysSkill;
  await visit(page, `/compare?baseline=${second.id}&candidate=${first.id}`);
  await page.getByRole('button', { name: 'Run more trials' }).click();
  await page.getByLabel('Trials of each prompt').fill('3');
  await page.getByRole('button', { name: 'Start both runs' }).click();
  await page.getByRole('link', { name: 'See what changed' }).click();
  await expect(page.getByRole('list', { name: 'Compared prompts' })).toContainText('passed 0/3 → 3/3');
});
