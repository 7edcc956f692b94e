import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandboxObstacle } from '@/adapters/sandbox/open-sandbox';
import type { Run } from '@/core/runs/run';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { calling } from '@/testing/scripted-reply';
import { tempFolder } from '@/testing/temp-folder';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

const COMMANDS = [
  'ls missing.txt',
  'sh $SKILLS_DIR/totals/total.sh sales.csv | tee out.txt',
  `echo c,0 >> sales.csv; printf '\\0\\1' > 'gráfico "1".html'; head -c 2000000 /dev/zero > large.bin`,
];

const BENCHMARK = {
  project: 'totals',
  model: 'mock/small',
  skills: [{ path: 'totals/SKILL.md' }],
  files: './shop',
  prompts: [
    {
      id: 'total',
      text: 'Total the sales',
      asserts: [{ type: 'command', run: 'echo Checking; echo "  got $(cat out.txt)"; grep -q 42 out.txt' }],
    },
  ],
};

const AGENT = { command: ['sh', './agent.sh'] };

let provider: MockProvider;
let first: Run;
let report: string;

const test = testWithServer(async () => {
  provider = await startMockProvider(({ results }) => {
    const command = COMMANDS[results.length];
    return command ? calling('bash', { command }) : 'It is in out.txt.';
  });
  const cwd = tempFolder({
    'skillgauge.yaml': JSON.stringify({ providers: { mock: { base_url: provider.url } } }),
    'totals/SKILL.md': '---\nname: totals\ndescription: Totals sales.\n---\nRun total.sh.\n',
    'totals/total.sh': `awk -F, '{ s += $2 } END { print s }' "$1"`,
    'shop/sales.csv': 'a,40\nb,2\n',
    'agent.sh': 'sh $SKILLS_DIR/totals/total.sh sales.csv > out.txt; echo I needed no model.',
    'benchmark.yaml': JSON.stringify({ ...BENCHMARK, agents: ['builtin', AGENT], baselines: ['no_skills'] }),
    'missing.yaml': JSON.stringify({ ...BENCHMARK, project: 'missing', agent: { command: ['no-such-agent'] } }),
  });
  return { cwd };
});

test.describe.configure({ mode: 'serial' });

test.beforeAll(async ({ server }) => {
  test.skip(!process.env.CI && (await sandboxObstacle()) !== null, 'There is no sandbox.');
  report = (await server.cli(['run', 'benchmark.yaml', '--name', 'first'])).stdout;
  first = (await server.cli(['runs', 'show', 'first', '--json'])).json();
  writeFileSync(join(server.workspace, 'shop/sales.csv'), 'a,40\nb,3\n');
  await server.cli(['run', 'benchmark.yaml', '--name', 'second', '--agent', 'builtin', '--no-confirm']);
});

test.afterAll(() => provider.close());

test('a run shows its agents with and without the skill, and fetches a trial’s commands and files', async ({
  page,
}) => {
  expect(report).toMatch(/sh \.\/agent\.sh on mock\/small +100\.0 \(1\/1\) +0\.0 \(0\/1\) +\+100\.0/);
  expect(await (await page.request.get(`/runs/${first.id}`)).text()).not.toContain('missing.txt');
  await visit(page, `/runs/${first.id}`);
  await expect(page.getByRole('table', { name: 'Agents' }).getByRole('row')).toContainText([
    /With skills/,
    /builtin.*100\.0.*0\.0.*\+100\.0/,
    /agent\.sh.*100\.0.*0\.0.*\+100\.0/,
  ]);
  await page.getByRole('button', { name: /Total the sales/ }).click();
  await expect(page.getByRole('list', { name: 'Commands' }).getByRole('listitem')).toContainText([
    /^ls missing\.txt.*Exit code 2$/,
    /total\.sh.*→ 42/,
    /large\.bin/,
  ]);
  await expect(page.getByRole('region', { name: 'Changed files' })).toContainText('out.txt');
  await expectAccessible(page);
});

test('a trial shows its commands and its diff, and a failed command does not fail it', async ({ page }) => {
  const { items } = await (await page.request.get(`/api/v1/captures?run=${first.id}`)).json();
  await visit(page, `/captures/${items[0].id}`);
  await page.getByRole('button', { name: /ls missing\.txt/ }).click();
  await expect(page.getByRole('list', { name: 'Conversation' })).toContainText(
    /Outputls: .*No such file or directory.*Exit code 2/,
  );
  await expect(page.getByRole('region', { name: 'Failure' })).toHaveCount(0);
  await expect(page.getByRole('img', { name: 'Failed' })).toHaveCount(0);

  await page.getByRole('tab', { name: 'Files' }).click();
  const files = page.getByRole('region', { name: 'Changed files' });
  await expect(files.locator('[data-line=added]')).toContainText(['42', 'c,0']);
  await expect(files).toContainText(/not kept, since it is over the limit of 1.* for a file/);
  await expectAccessible(page);
  const link = files.getByRole('link', { name: /Download gráfico/ });
  const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
  expect(download.suggestedFilename()).toBe('gráfico _1_.html');
  expect([...readFileSync(await download.path())]).toEqual([0, 1]);
  expect((await page.request.get((await link.getAttribute('href')) ?? '')).headers()).toMatchObject({
    'content-type': 'application/octet-stream',
    'x-content-type-options': 'nosniff',
  });
});

test('a command agent’s trial shows its agent and its reply, with no model call', async ({ page, server }) => {
  const { id } = (await server.cli(['runs', 'show', 'first (sh ./agent.sh)', '--json'])).json();
  await visit(page, `/runs/${id}`);
  await page
    .getByRole('link', { name: /Passed/i })
    .last()
    .click();
  await expect(page.getByRole('list', { name: 'Conversation' })).toHaveText(
    'UserTotal the salesAssistantI needed no model.',
  );
  await expect(page.locator('[data-capture]')).toContainText('sh ./agent.sh');
});

test('a comparison names the input file that changed, and shows how the written files differ', async ({ page }) => {
  await visit(page, '/compare?baseline=first&candidate=second');
  await expect(page.getByText('Input files changed: sales.csv')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Assertions' }).getByText(/got 43/)).toHaveText('Checking\n  got 43');
  const files = page.getByRole('region', { name: 'Compared files' });
  await expect(files.getByRole('button', { name: /\.(txt|csv|bin|html)/ })).toContainText([
    /out\.txtDifferent/,
    /sales\.csvDifferent/,
    /large\.binNot compared/,
    /htmlSame in both/,
  ]);
  await expect(files.locator('[data-line=removed]').first()).toContainText('42');
  await expect(files.locator('[data-line=added]').first()).toContainText('43');
  await expectAccessible(page);
});

test('the Run dialog names the agents, and says when one is missing', async ({ page }) => {
  await visit(page, '/benchmarks');
  await page.getByRole('button', { name: 'Run missing' }).click();
  await page.getByRole('button', { name: 'Start the run' }).click();
  await expect(page.getByRole('dialog')).toContainText('"no-such-agent" was not found');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Run totals' }).click();
  await expect(page.getByRole('dialog')).toContainText('Agentsbuiltin sh ./agent.sh');
  await page.getByRole('button', { name: 'Start the run' }).click();
  await expect(page.getByRole('table', { name: 'Agents' })).toBeVisible();
});

test('a run keeps its agent on a team’s server, in JUnit and in its export', async ({ server }) => {
  const env = { SKILLGAUGE_KEY: await server.createKey('ci') };
  writeFileSync(join(server.workspace, 'sent.yaml'), JSON.stringify({ ...BENCHMARK, agent: AGENT }));
  await server.cli(['run', 'sent.yaml', '--name', 'sent', '--server', server.url, '--junit', 'report.xml'], {
    env,
    home: tempFolder(),
  });
  expect((await server.cli(['runs', 'show', 'sent', '--json'])).json()).toMatchObject({
    origin: 'sent',
    agent: 'sh ./agent.sh',
  });
  expect(readFileSync(join(server.workspace, 'report.xml'), 'utf8')).toContain(
    '<property name="agent" value="sh ./agent.sh"/>',
  );
  expect((await server.cli(['export', '--run', first.id])).json().agent).toBe('builtin');
});
