import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '@/adapters/package-files';
import { gitIn } from '@/testing/git-repository';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { describeSandbox } from '@/testing/sandbox';
import { answersByTopic, skillRepository, topicSkill } from '@/testing/skill-repository';
import { tempFolder } from '@/testing/temp-folder';

const action = parse(readFileSync(packagePath('action.yml'), 'utf8'));

interface Job {
  /** The commit that is checked out, one deep, as by actions/checkout. */
  ref: string;
  inputs?: Record<string, string>;
  event?: object;
  env?: Record<string, string>;
}

let provider: MockProvider;
/** Archives by key, oldest first. */
let cache: Map<string, string>;
beforeEach(async () => {
  provider = await startMockProvider(answersByTopic);
  cache = new Map();
});
afterEach(() => provider.close());

/** Runs the action's steps as a runner does, in new folders. The two cache actions become tar. */
async function runJob(origin: string, { ref, inputs, event, env }: Job) {
  const [workspace, temp] = [tempFolder(), tempFolder({ summary: '' })];
  const git = gitIn(workspace);
  git('init', '--quiet');
  git('remote', 'add', 'origin', `file://${origin}`);
  git('fetch', '--quiet', '--depth=1', 'origin', ref);
  git('checkout', '--quiet', '--detach', 'FETCH_HEAD');

  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default]);
  const context = {
    inputs: { ...Object.fromEntries(defaults), ...inputs },
    github: { event },
    runner: { os: 'Linux' },
    steps: {},
  };
  const lookUp = (path: string) => path.split('.').reduce((value, key) => value?.[key], context) ?? '';
  const fill = (text: string) =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, choices) => choices.split(' || ').map(lookUp).find(Boolean) ?? '');
  const fillAll = (map = {}) => Object.fromEntries(Object.entries(map).map(([name, text]) => [name, fill(text)]));
  const runner = {
    ...{ PATH: process.env.PATH, HOME: tempFolder(), TMPDIR: tmpdir(), NO_COLOR: '1', RUNNER_TEMP: temp },
    ...{ RUNNER_OS: 'Linux', RUNNER_ARCH: 'X64', GITHUB_RUN_ID: '1', GITHUB_RUN_ATTEMPT: '1', GITHUB_REF_NAME: ref },
    ...{
      GITHUB_ACTION_PATH: packagePath(),
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
      GITHUB_OUTPUT: join(temp, 'output'),
    },
    ...env,
  };

  let [code, log] = [0, ''];
  for (const step of action.runs.steps) {
    const [, subject, wanted] = /^(\S+) == '(.*)'$/.exec(step.if ?? '') ?? [];
    if (code !== 0 || (step.if && lookUp(subject) !== wanted)) continue;
    const { path, key, 'restore-keys': prefix } = fillAll(step.with);
    if (step.uses?.startsWith('actions/cache/save@')) {
      cache.set(key, join(tempFolder(), 'cache.tar'));
      execFileSync('tar', ['--posix', '-cf', cache.get(key), '-C', path, '.']);
    } else if (step.uses) {
      const archive = [...cache].findLast(([saved]) => saved.startsWith(prefix))?.[1];
      if (archive) execFileSync('tar', ['-xf', archive, `--one-top-level=${path}`, '--no-same-owner']);
    } else {
      writeFileSync(runner.GITHUB_OUTPUT, '');
      const options = {
        cwd: resolve(workspace, fill(step['working-directory'] ?? '.')),
        env: { ...runner, ...fillAll(step.env) },
      };
      code = await new Promise<number>((done) =>
        execFile(
          'bash',
          ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run],
          options,
          (error, out, errors) => {
            log += out + errors;
            done(Number(error?.code ?? 0));
          },
        ),
      );
      const lines = readFileSync(runner.GITHUB_OUTPUT, 'utf8').split('\n');
      context.steps[step.id] = { outputs: Object.fromEntries(lines.map((line) => line.split(/=(.*)/, 2))) };
    }
  }
  const outputs = Object.fromEntries(Object.entries(action.outputs).map(([name, { value }]) => [name, fill(value)]));
  return {
    code,
    log,
    outputs,
    key: lookUp('steps.data.outputs.key'),
    workspace,
    summary: readFileSync(runner.GITHUB_STEP_SUMMARY, 'utf8'),
  };
}

describe('action.yml', () => {
  it('has no expression in a script', () => {
    expect(action.runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
  });
});

// With the sandbox and the build in place, the steps install nothing.
describeSandbox('the steps of action.yml', { timeout: 300_000 }, () => {
  beforeEach(() => expect(existsSync(packagePath('dist', 'skillgauge.js'))).toBe(true));

  it('fail a pull request, and the next job reopens its data elsewhere and pays for no baseline', async () => {
    const origin = skillRepository(3, provider.url);
    origin.git('branch', 'work');
    origin.commit({ 'skills/refunds/SKILL.md': topicSkill('refunds', 'Later work.') });
    origin.git('checkout', '--quiet', 'work');
    origin.commit({ 'skills/parcels/SKILL.md': topicSkill('parcels', 'Botch q1.') });
    const job = { ref: 'work', env: { GITHUB_BASE_REF: 'main', DATABASE_URL: 'postgres://127.0.0.1:9/the-jobs-own' } };

    const failed = await runJob(origin.folder, job);
    expect([failed.code, failed.outputs['exit-code'], cache.size], failed.log).toEqual([1, '1', 1]);
    expect(failed.summary).toMatch(
      /^## ❌ Failed.*where this branch left `origin\/main`.*1 benchmark failed, 2 unaffected/s,
    );
    expect(readFileSync(failed.outputs.junit, 'utf8')).toContain('<failure');

    origin.commit({ 'skills/parcels/SKILL.md': topicSkill('parcels', 'Be short.') });
    provider.asked.length = 0;
    const fixed = await runJob(origin.folder, job);
    expect([fixed.code, fixed.log.includes('::warning'), cache.size], fixed.log).toEqual([0, false, 2]);
    expect(provider.asked.map(({ results }) => results.join().includes('Be short.'))).toEqual([true, true]);
  });

  it('compare a push with the commit before it, replace a damaged cache, and keep inputs as text', async () => {
    const odd = '-$(touch made) `touch made`; "x" *';
    const origin = skillRepository(1, provider.url, { [`${odd}/hotels/SKILL.md`]: topicSkill('hotels') });
    const event = { before: origin.git('rev-parse', 'HEAD'), repository: { default_branch: 'main' } };
    origin.commit({ 'skills/invoices/SKILL.md': topicSkill('invoices', 'Be short.') });

    const first = await runJob(origin.folder, { ref: 'main', event, inputs: { paths: `${odd}\n` } });
    expect([first.code, cache.size, provider.asked.length], first.log).toEqual([0, 0, 0]);
    expect(first.summary).toContain('Checked 1 skill and 0 benchmarks');
    const refused = await runJob(origin.folder, { ref: 'main', inputs: { against: odd } });
    expect([refused.code, refused.summary]).toEqual([2, expect.stringContaining('has no branch, tag or commit')]);
    for (const { workspace } of [first, refused]) expect(existsSync(join(workspace, 'made'))).toBe(false);

    const damaged = tempFolder({ 'postgres/server/data/PG_VERSION': '1' });
    const archive = join(tempFolder(), 'cache.tar');
    execFileSync('tar', ['-cf', archive, '-C', damaged, '.']);
    cache.set(refused.key, archive);
    const pushed = await runJob(origin.folder, { ref: 'main', event });
    expect([pushed.code, pushed.log], pushed.log).toEqual([0, expect.stringContaining('does not open')]);
    expect(pushed.summary).toContain('1 benchmark passed');
  });
});
