import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FINDING_LABELS, type Finding } from '@/core/context/findings/finding';
import { startCli } from '@/testing/run-cli';
import { startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';
import { expect, testWithServer } from './fixtures';

const test = testWithServer(async () => {
  const home = tempFolder();
  const killed = startCli(['demo', '--port', '0', '--proxy-port', '0'], { home, built: true });
  await killed.waitFor(/ 3\/\d+ /);
  await killed.stop('SIGKILL');
  // Neither of these leads anywhere, so the demo starts only if it leaves them alone.
  return { command: 'demo', home, env: { DATABASE_URL: 'not a database', REDIS_URL: 'not a queue' } };
});

test.describe.configure({ mode: 'serial' });

test('after a fill that was killed, every page has content and says that it is sample data', async ({
  page,
  server,
}) => {
  expect(existsSync(join(server.home, 'postgres'))).toBe(false);
  const first = async (path: string) => (await (await page.request.get(`/api/v1/${path}`)).json()).items[0];
  const [capture, run, proposal, loop] = await Promise.all(
    ['captures', 'runs', 'proposals?status=pending', 'loops'].map(first),
  );
  const paths = [
    ...['', 'captures', 'benchmarks', 'skills', 'proposals', 'costs', 'alerts', 'settings'],
    `captures/${capture.id}`,
    `benchmarks/${run.benchmark_id}`,
    `runs/${run.id}`,
    `loops/${loop.id}`,
    'compare?baseline=product-catalogue-v2&candidate=product-catalogue-v3',
    'skills/product-catalogue?from=3&to=4',
    `proposals/${proposal.id}`,
    `proposals/${proposal.id}/edit`,
  ];
  for (const path of paths) {
    expect((await page.goto(`/${path}`))?.status(), path).toBe(200);
    await expect(page.getByRole('note').filter({ hasText: 'Sample data' }), path).toBeVisible();
  }
});

test('its traffic shows every kind of context finding', async ({ page }) => {
  const { items } = await (await page.request.get('/api/v1/context/findings')).json();
  expect(new Set(items.map(({ kind }: Finding) => kind))).toEqual(new Set(Object.keys(FINDING_LABELS)));
  await page.goto('/');
  await expect(page.getByRole('region', { name: 'Top savings' })).toContainText('Warehouse packing handbook');
});

test('its history has a gain and a regression', async ({ server }) => {
  const verdict = async (from: number) => {
    const runs = [from, from + 1].map((version) => `product-catalogue-v${version}`);
    return (await server.cli(['--demo', 'compare', ...runs, '--json'])).json().verdict;
  };
  expect([await verdict(2), await verdict(3)]).toEqual(['regressed', 'improved']);
});

test('it has a budget near its limit, cache savings, MCP servers and alerts', async ({ page }) => {
  const api = async (path: string) => (await page.request.get(`/api/v1/${path}`)).json();
  const { rows, cache } = await api('costs/summary?group_by=server');
  expect(rows).toContainEqual(expect.objectContaining({ server: 'tickets' }));
  expect(cache.saved_usd).toBeGreaterThan(0);
  const kinds = async () => new Set((await api('alerts')).items.map(({ kind }: { kind: string }) => kind));
  await expect.poll(kinds).toEqual(new Set(['budget', 'regression', 'proposal', 'bloat']));
});

test('a reviewer edits one proposal and rejects the result', async ({ page }) => {
  await page.goto('/proposals');
  await page
    .getByRole('link', { name: /sales-reports/ })
    .and(page.locator('[href^="/proposals/"]'))
    .click();
  await page.getByRole('link', { name: 'Edit and test' }).click();
  const editor = page.getByLabel('SKILL.md');
  await editor.fill(`${await editor.inputValue()}- Name the month in the answer.\n`);
  await page.getByRole('button', { name: 'Test this text' }).click();
  await expect(page.getByText('Not held out: it was edited by a person')).toBeVisible({ timeout: 120_000 });
  await page.getByRole('button', { name: 'Reject' }).click();
  await page.getByLabel('Reason').fill('Too wordy');
  await page.getByRole('button', { name: 'Reject proposal' }).click();
  await expect(page.getByRole('status').filter({ hasText: 'Rejected by' })).toContainText('Too wordy');
});

test('a second start keeps the data, and the command line works on it', async ({ server }) => {
  expect((await server.cli(['demo', '--reset'])).stderr).toContain('running already');
  await server.stop();
  const again = await startServe({ command: 'demo', home: server.home });
  try {
    expect(again.output()).toContain('from last time');
    const cli = async (...args: string[]) => (await again.cli(['--demo', ...args, '--json'])).json();
    expect((await cli('approve', (await cli('propose', 'parcel-tracking-v1')).id)).approved_version).toBe(2);
    expect(
      readFileSync(join(server.home, 'skillgauge-demo/workspace/skills/parcel-tracking/SKILL.md'), 'utf8'),
    ).toMatch(/retry/i);
    expect((await cli('run', 'skills/parcel-tracking/benchmark.yaml')).passed).toBe(true);
  } finally {
    await again.stop();
  }
});
