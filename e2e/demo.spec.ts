import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '@/adapters/package-files';
import { FINDING_LABELS, type Finding } from '@/core/context/findings/finding';
import { formatCents } from '@/core/format/money';
import { SIGNAL_KINDS } from '@/core/sessions/session';
import { presetStart } from '@/core/time/time-range';
import { startCli } from '@/testing/run-cli';
import { startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';
import { clicksFromHome } from './count-clicks';
import { expectEveryPageSound } from './every-page';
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

test('after a fill that was killed, it starts over in a folder of its own', async ({ page, server }) => {
  expect(existsSync(join(server.home, 'postgres'))).toBe(false);
  const { items } = await (await page.request.get('/api/v1/runs')).json();
  expect(items.filter(({ name }: { name: string }) => name === 'product-catalogue-v1')).toHaveLength(1);
});

test('its traffic shows every kind of context finding', async ({ page }) => {
  const { items } = await (await page.request.get('/api/v1/context/findings')).json();
  expect(new Set(items.map(({ kind }: Finding) => kind))).toEqual(new Set(Object.keys(FINDING_LABELS)));
  await page.goto('/');
  await expect(page.getByRole('region', { name: 'Top savings' })).toContainText('Warehouse packing handbook');
});

test('its history has a gain that costs tokens, a regression and its repair', async ({ server }) => {
  const verdict = async (from: number) => {
    const runs = [from, from + 1].map((version) => `product-catalogue-v${version}`);
    return (await server.cli(['--demo', 'compare', ...runs, '--json'])).json().verdict;
  };
  expect(await Promise.all([1, 2, 3].map(verdict))).toEqual(['acceptable', 'regressed', 'improved']);
});

test('it has a budget near its limit, cache savings, MCP servers and alerts', async ({ page }) => {
  const api = async (path: string) => (await page.request.get(`/api/v1/${path}`)).json();
  const { rows, cache } = await api('costs/summary?group_by=server');
  expect(rows).toContainEqual(expect.objectContaining({ server: 'tickets' }));
  expect(cache.saved_usd).toBeGreaterThan(0);
  const kinds = async (status: string) =>
    new Set((await api(`alerts?status=${status}`)).items.map(({ kind }: { kind: string }) => kind));
  await expect.poll(() => kinds('open')).toEqual(new Set(['budget', 'proposal', 'bloat']));
  // The regression in its history was repaired.
  expect(await kinds('closed')).toContain('regression');
});

test('its sessions have every signal, a fault that a version ended, and a skill to blame', async ({ page }) => {
  const api = async (path: string) => (await page.request.get(`/api/v1/${path}`)).json();
  const { signals } = await api('sessions/stats?team=engineering');
  expect(SIGNAL_KINDS.filter((kind) => signals[kind] > 0)).toEqual(SIGNAL_KINDS);
  const { items, corrections } = await api('failures?team=engineering&routine=false');
  expect(items[0]).toMatchObject({ skill: 'seed-database', trend: 'stopped' });
  expect(items[0].example).toContain('SHOP_DB_URL: unbound variable');
  expect(JSON.stringify(items)).not.toContain('AssertionError');
  expect(corrections).toMatchObject([{ skill: 'open-pr' }]);
});

test('every page is sound in light, in dark and at 390 px, and has a title of its own', async ({ page, server }) => {
  test.setTimeout(900_000);
  await expectEveryPageSound(page, server);
});

test.describe('at most three clicks from the home page', () => {
  test('a failing capture and its cause', async ({ page }) => {
    const clicks = await clicksFromHome(page, async () => {
      await page
        .getByRole('region', { name: 'Top causes' })
        .getByRole('link', { name: /^HTTP 503.*skill parcel-tracking/ })
        .click();
      await page.getByRole('table', { name: 'Captures' }).getByRole('link').first().click();
      const failure = page.getByRole('region', { name: 'Failure', exact: true });
      await expect(failure).toContainText(/http_request.*TRK-\d+.*HTTP 503.*The carrier did not answer/s);
    });
    expect(clicks).toBe(2);
  });

  test('v3 of a skill against v4', async ({ page }) => {
    const clicks = await clicksFromHome(page, async () => {
      await page.getByRole('link', { name: 'Skills', exact: true }).click();
      await page
        .getByRole('table', { name: 'Skills', exact: true })
        .getByRole('link', { name: 'product-catalogue' })
        .and(page.locator('[href*="team=default"]'))
        .click();
      await expect(page.getByRole('region', { name: 'v3 → v4' }).locator('ins').first()).toHaveText('price_eur');
      await expect(page.getByRole('region', { name: 'Measured effect' })).toContainText(/Improved.*50\.0 → 100\.0/);
    });
    expect(clicks).toBe(2);
  });

  test('approving an edit', async ({ page, server }) => {
    const onDisk = () =>
      readFileSync(join(server.home, 'skillgauge-demo/workspace/skills/returns-desk/SKILL.md'), 'utf8');
    const before = onDisk();
    const clicks = await clicksFromHome(page, async () => {
      await page.getByRole('region', { name: 'Fixes waiting' }).getByRole('link', { name: 'returns-desk' }).click();
      await expect(page.getByRole('region', { name: 'The edit' })).toContainText('description:');
      await page.getByRole('button', { name: 'Approve' }).click();
      await page.getByRole('button', { name: 'Approve and write' }).click();
      await expect(page.getByText('Approved as v2')).toBeVisible();
    });
    expect(clicks).toBe(3);
    expect(onDisk()).not.toBe(before);
  });

  test("a team's cost", async ({ page }) => {
    const from = presetStart('30d', 'UTC', Date.now());
    const { total } = await (await page.request.get(`/api/v1/costs?team=finance&from=${from}`)).json();
    const clicks = await clicksFromHome(page, async () => {
      await page.getByRole('link', { name: /^Cost: / }).click();
      const row = page.getByRole('table', { name: 'Cost by team' }).getByRole('row', { name: 'finance' });
      await expect(row).toContainText(formatCents(total.cost_usd));
    });
    expect(clicks).toBe(1);
  });
});

test('a reviewer edits one proposal and rejects the result', async ({ page, context }) => {
  /** The first try meets a cut network. */
  async function sendTwice(name: string) {
    await context.setOffline(true);
    await page.getByRole('button', { name }).click();
    await expect(page.getByRole('alert').filter({ hasText: 'The server cannot be reached' })).toBeVisible();
    await context.setOffline(false);
    await page.getByRole('button', { name }).click();
  }
  await page.goto('/proposals');
  await page
    .getByRole('link', { name: /sales-reports/ })
    .and(page.locator('[href^="/proposals/"]'))
    .click();
  await page.getByRole('link', { name: 'Edit and test' }).click();
  const editor = page.getByLabel('SKILL.md');
  await editor.fill(`${await editor.inputValue()}- Name the month in the answer.\n`);
  await expect(page.getByRole('region', { name: 'Estimate' })).toHaveAttribute('aria-busy', 'false');
  await sendTwice('Test this text');
  await expect(page.getByText('Not held out: it was edited by a person')).toBeVisible({ timeout: 120_000 });
  await page.getByRole('button', { name: 'Reject' }).click();
  await page.getByLabel('Reason').fill('Too wordy');
  await sendTwice('Reject proposal');
  await expect(page.getByRole('status').filter({ hasText: 'Rejected by' })).toContainText('Too wordy');
});

test("the shipped skill's own commands lead from a failure to a pending proposal", async ({ server }) => {
  const commands = readFileSync(packagePath('skills/skillgauge/SKILL.md'), 'utf8').match(/^skillgauge .*/gm) ?? [];
  const known: Record<string, string> = { NAME: 'parcel-tracking' };
  /** Runs the skill's line that has these words, with what has been learnt in place of its capitals. */
  async function follow(words: string, ...more: string[]) {
    const line = commands.find((command) => command.includes(` ${words} `)) ?? `no such line: ${words}`;
    const args = line.split(' ').map((word) => known[word] ?? word);
    const { code, stderr, json } = await server.cli(['--demo', ...args.slice(1), ...more]);
    expect(code, `${line}: ${stderr}`).toBeLessThan(2);
    return json();
  }
  const [failure] = (await follow('failures')).items;
  Object.assign(known, { GROUP_ID: failure.id, TEAM: failure.team });
  known.SESSION = (await follow('sessions list'))[0].session;
  known.NUMBER = String((await follow('sessions show')).turns.find(({ failing }) => failing > 0).number);
  known.CAPTURE_ID = (await follow('--turn')).steps.find(({ error }) => error?.includes('503')).capture_id;
  expect((await follow('skills show')).text).not.toMatch(/retry/i);
  known.BENCHMARK = (await follow('add-test', '--no-mocks')).path;
  const run = await follow('run');
  expect(run.passed).toBe(false);
  known.RUN_ID = run.id;
  expect(await follow('propose')).toMatchObject({ status: 'pending', diff: expect.stringContaining('retry') });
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
