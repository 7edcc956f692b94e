import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { listRuns } from '@/services/runs/list-runs';
import { questions, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { gitIn } from '@/testing/git-repository';
import { SILENCE } from '@/testing/mock-provider';
import { runCli, startCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();
const ws = useBenchmarkWorkspace();

/** An MCP server whose one tool says what `lib/answer.mjs` exports, through an installed package. */
const SERVER = `
import { createInterface } from 'node:readline';
import { reply } from 'installed';
import answer from '../lib/answer.mjs';
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: 'ask', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: process.argv[2] ?? answer }] },
  }[method];
  if (id !== undefined) reply(id, result);
}`;
const SHOP = { command: 'node', args: ['server/main.mjs'] };

let temp: string;
const place = (env = {}) => ({ cwd: ws.folder, env: { DATABASE_URL: database.url, TMPDIR: temp, ...env } });
const runArgs = (...args: string[]) => ['run', 'benchmark.yaml', '--team', ws.actor.team, ...args];
const run = (...args: string[]) => runCli(runArgs(...args), place());
const checkouts = () => readdirSync(temp).filter((name) => name.startsWith('skillgauge-checkout'));
const git = (...args: string[]) => gitIn(ws.folder)(...args);

function write(files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(ws.folder, path)), { recursive: true });
    writeFileSync(join(ws.folder, path), text);
  }
}
const breakServer = () => write({ 'lib/answer.mjs': 'export default "Botched."' });
function commitWith(benchmark: object) {
  ws.write({ prompts: questions(1), ...benchmark });
  ws.commit();
}
function defineShop(shop: object) {
  const settings = JSON.parse(readFileSync(join(ws.folder, 'skillgauge.yaml'), 'utf8'));
  write({ 'skillgauge.yaml': JSON.stringify({ ...settings, connectors: { shop } }) });
}
const answers = ({ results: [said] }) => said ?? { calls: [['ask', {}]] };
const verdictAgainst = async (against: string) => (await ws.run({ against })).verdict;

beforeEach(() => {
  temp = tempFolder();
  write({
    '.gitignore': 'node_modules/\ndist/\n.env\n.venv/\n',
    'server/main.mjs': SERVER,
    'lib/answer.mjs': 'export default "Fine."',
    'node_modules/installed/package.json': '{"type": "module", "main": "index.js"}',
    'node_modules/installed/index.js':
      'export const reply = (id, result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }))',
  });
  ws.provider.script = answers;
});

describe('run --against', { timeout: 240_000 }, () => {
  it('fails a branch whose server answers wrongly or does not start, and touches neither files nor git', async () => {
    commitWith({ connectors: { shop: SHOP } });
    breakServer();
    const state = () => execFileSync('find', [ws.folder, '-type', 'f', '-printf', '%p %s %T@\n'], { encoding: 'utf8' });
    const before = state();
    const wrong = await run('--against', 'main', '--json');
    expect([wrong.code, wrong.json().comparison]).toMatchObject([1, { verdict: 'regressed', score_delta: -100 }]);
    expect(state()).toBe(before);
    expect(checkouts()).toEqual([]);

    write({ 'lib/answer.mjs': 'export default 1; throw new Error("Oops")' });
    const dead = await run('--against', 'main');
    expect([dead.code, dead.stderr]).toEqual([2, expect.stringMatching(/"shop" could not be opened.*Oops/s)]);
    expect(dead.stderr).not.toContain('baseline');
  });

  it('keeps to the commit after a kill, on resuming and on confirming later', async () => {
    commitWith({ connectors: { shop: SHOP } });
    breakServer();
    ws.provider.script = () => SILENCE;
    const killed = startCli(runArgs('--against', 'main', '--name', 'branch'), place());
    await expect.poll(() => ws.provider.asked.length, { timeout: 100_000 }).toBe(1);
    expect(checkouts()).toHaveLength(1);
    await killed.stop('SIGKILL');
    await expect.poll(checkouts).toEqual([]);

    git('commit', '--all', '--message', 'Move main');
    ws.provider.script = answers;
    const impatient = place({ SKILLGAUGE_LOCK_SECONDS: '2' });
    const resumed = (await runCli(['run', '--resume', 'branch', '--no-confirm', '--json'], impatient)).json();
    expect(resumed.comparison).toMatchObject({ verdict: 'inconclusive', score_delta: -100 });
    expect((await runCli(['compare', resumed.baseline_id, resumed.id, '--confirm'], place())).code).toBe(1);
  });

  it('does the same on a worker', async () => {
    commitWith({ connectors: { shop: SHOP } });
    breakServer();
    const worker = startCli(['worker'], place());
    try {
      await worker.waitFor(/waiting for jobs/);
      const queued = await run('--against', 'main', '--queue', '--markdown', 'report.md');
      expect(queued).toMatchObject({ code: 1, stdout: expect.stringContaining('Replayed: 1 of 2 model calls') });
      expect(readFileSync(join(ws.folder, 'report.md'), 'utf8')).toContain('The candidate replayed 1 of 2 model calls');
    } finally {
      await worker.stop();
    }
  });

  it('does not call a run passed that fails on both sides', async () => {
    breakServer();
    commitWith({ connectors: { shop: SHOP } });
    const report = join(temp, 'report.md');
    const { code, stdout } = await run('--against', 'main', '--markdown', report);
    expect([code, stdout]).toEqual([0, expect.stringContaining('1 of 1 prompt failed on both sides')]);
    expect(readFileSync(report, 'utf8')).toMatch(/^## ⚠️ Failing with no proven regression/);
  });
});

describe("the baseline's side", { timeout: 120_000 }, () => {
  it("has the workspace's connector as the ref defined it", async () => {
    defineShop(SHOP);
    commitWith({ connectors: ['shop'] });
    defineShop({ ...SHOP, args: [...SHOP.args, 'Botched.'] });
    expect(await verdictAgainst('main')).toBe('regressed');
  });

  it.each([
    ['an argument', () => ({ command: 'node', args: [join(ws.folder, 'server/main.mjs')] })],
    ['a shell command', () => ({ command: 'sh', args: ['-c', `cd "${ws.folder}" && node server/main.mjs`] })],
    ['its cwd', () => ({ ...SHOP, cwd: ws.folder })],
    ['a variable', () => ({ command: 'node', args: ['$SKILLGAUGE_WORKSPACE/server/main.mjs'] })],
  ])('follows an absolute path in %s into the checkout', async (_, shop) => {
    commitWith({ connectors: { shop: shop() } });
    breakServer();
    expect((await ws.run({ against: 'main', confirm: false })).verdict).toBe('inconclusive');
    expect((await listRuns(ws.actor, { purpose: 'baseline' })).items[0].score).toBe(100);
  });

  it("reaches the ref's own packages, not the work tree's, through workspace links", async () => {
    write({
      'packages/own/package.json': '{"type": "module", "main": "index.js"}',
      'packages/own/index.js': 'export default "Fine."',
      'node_modules/plugin-host/package.json': '{"type": "module", "main": "a.js", "peerDependencies": {"own": "*"}}',
      'node_modules/plugin-host/a.js': 'export { default } from "own"',
      'lib/answer.mjs': 'export { default } from "plugin-host"',
    });
    symlinkSync('../packages/own', join(ws.folder, 'node_modules/own'));
    commitWith({ connectors: { shop: SHOP } });
    write({ 'packages/own/index.js': 'export default "Botched."' });
    expect(await verdictAgainst('main')).toBe('regressed');
  });

  it("gets the ignored .env, and says so if it would need the work tree's build output", async () => {
    write({ '.env': 'Fine.', 'lib/answer.mjs': 'import fs from "fs"; export default fs.readFileSync(".env", "utf8")' });
    commitWith({ connectors: { shop: SHOP } });
    expect(await verdictAgainst('main')).toBe('unchanged');

    write({ 'dist/main.mjs': SERVER });
    ws.write({ prompts: questions(1), connectors: { shop: { command: 'node', args: ['dist/main.mjs'] } } });
    git('commit', '--all', '--message', 'Build');
    await expect(verdictAgainst('main')).rejects.toThrow(
      /The baseline at main cannot start.*<checkout>\/dist\/main.mjs.*build output/s,
    );
  });

  it.runIf(existsSync('/usr/bin/python3'))("imports the ref's code through an editable install", async () => {
    execFileSync('/usr/bin/python3', ['-m', 'venv', '--without-pip', join(ws.folder, '.venv')]);
    const packages = `.venv/lib/${readdirSync(join(ws.folder, '.venv/lib'))[0]}/site-packages`;
    write({
      'src/own.py': 'answer = "Fine."',
      [`${packages}/own.pth`]: join(ws.folder, 'src'),
      [`${packages}/installed.py`]: 'say = print',
      '.venv/bin/answer': `#!${ws.folder}/.venv/bin/python -B\nimport installed, own\ninstalled.say(own.answer)`,
    });
    chmodSync(join(ws.folder, '.venv/bin/answer'), 0o755);
    commitWith({ connectors: { shop: { command: 'sh', args: ['-c', 'exec node server/main.mjs $(answer)'] } } });
    write({ 'src/own.py': 'answer = "Botched."' });
    const { PATH } = process.env;
    process.env.PATH = `${ws.folder}/.venv/bin:${PATH}`;
    expect(await verdictAgainst('main').finally(() => Object.assign(process.env, { PATH }))).toBe('regressed');
  });

  it('is the commit of a stored run, once the work tree has moved on', async () => {
    commitWith({ connectors: { shop: SHOP } });
    await ws.run({ name: 'before' });
    breakServer();
    expect(await verdictAgainst('before')).toBe('regressed');
  });

  it.runIf(process.platform === 'linux').each([
    [
      'a connector that starts in each trial',
      { connectors: { shop: { command: 'node', args: ['lib/main.mjs'], per_trial: true } } },
    ],
    ['a command agent', { agent: { command: ['node', 'lib/agent.mjs'] } }],
  ])("has the ref's code in %s", async (_, benchmark) => {
    write({
      'lib/main.mjs': SERVER,
      'lib/agent.mjs': 'import "installed"; import answer from "./answer.mjs"; console.log(answer)',
    });
    commitWith(benchmark);
    breakServer();
    expect(await verdictAgainst('main')).toBe('regressed');
  });
});
