import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readSkillFolder } from '@/adapters/files/skill-folder';
import { getRun } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { SILENCE } from '@/testing/mock-provider';
import { hasRedis, startRedis } from '@/testing/redis';
import { runCli, startCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();
const ws = useBenchmarkWorkspace();

const PATIENTLY = { timeout: 100_000, interval: 250 };
const SLOW = { timeout: 180_000 };
/** How long a killed run takes to count as dead, for those who look at it afterwards. */
const SKILLGAUGE_LOCK_SECONDS = '2';

const place = (env = {}) => ({ cwd: ws.folder, env: { DATABASE_URL: database.url, ...env } });
const runArgs = (...args: string[]) => ['run', 'benchmark.yaml', '--team', ws.actor.team, ...args];
const run = (...args: string[]) => runCli(runArgs(...args), place());
const newest = async () => (await listRuns(ws.actor)).items[0];
const order = () => ws.provider.asked.map(({ prompt }) => prompt.at(-1)).join('');

/** Four prompts, one at a time. The provider hangs on the third until `stuck` has resolved. */
function hangOnThird() {
  ws.write({ prompts: questions(4), concurrency: 1 });
  ws.provider.script = ({ prompt }) => (prompt === 'Question 3' ? SILENCE : 'Fine.');
  return async function stuck() {
    await expect.poll(async () => [order(), (await newest())?.trials], PATIENTLY).toEqual(['123', 2]);
    ws.provider.script = () => 'Fine.';
  };
}

describe('run', SLOW, () => {
  it("keeps results that it leaves in a skill's folder out of the skill", async () => {
    ws.write({ skills: SKILLS, prompts: questions(2) });
    const inSkill = (name: string) => join(ws.folder, 'guide', name);
    writeFileSync(inSkill('data.jsonl'), '{"trial": 1, "prompt": "Hi"}\n{"trial": 2}\n');
    const files = ['--junit', inSkill('a.xml'), '--markdown', inSkill('b.md'), '--out', inSkill('c')];
    writeFileSync(inSkill('d'), (await run(...files, '--name', 'one', '--json')).stdout);
    writeFileSync(inSkill('e'), (await run('--name', 'two')).stdout);
    const compare = ['compare', 'one', 'two', '--json', '--markdown', inSkill('f')];
    writeFileSync(inSkill('g'), (await runCli(compare, place())).stdout);

    expect(readdirSync(inSkill('.'))).toHaveLength(9);
    expect((await readSkillFolder(inSkill('.'))).files.map(({ path }) => path)).toEqual(['SKILL.md', 'data.jsonl']);
    expect((await newest()).skills).toMatchObject([{ version: 1 }]);
  });

  it('reports each assertion, and writes JUnit, Markdown and captures', async () => {
    ws.provider.script = ({ prompt }) => (prompt === 'Question 1' ? 'Fine.' : '<b>@all</b> `no` | \x1b[2J');
    ws.write({ prompts: questions(2) });
    const folder = tempFolder();
    const [junit, markdown, out] = ['a/junit.xml', 'report.md', 'out'].map((name) => join(folder, name));
    const { code, stdout } = await run('--junit', junit, '--markdown', markdown, '--out', out);

    expect(code).toBe(1);
    expect(stdout).toContain('Running benchmark: shop\nModel: mock/small | Prompts: 2 | Skills: 0\n');
    expect(stdout).toContain(
      '[1/2] "Question 1"\n  ✓ response_contains: fine\n  Score: 1.00 / Assertions: 1 passed, 0 failed',
    );
    expect(stdout).toMatch(/✗ response_contains: fine\n +expected: .*fine.*\n +actual: .*@all/);
    expect(stdout).toContain('Run score: 50.0 — failing: 1 of 2 prompts passed');
    expect(stdout).not.toContain('\x1b');
    expect(readFileSync(junit, 'utf8')).toMatch(/tests="3" failures="2" errors="0".*&#60;b&#62;@all/s);
    expect(readFileSync(markdown, 'utf8')).toMatch(/^## ❌ Failed.*got `"<b>@all<\/b> 'no' ¦ [^`]*`/s);

    const [file] = readdirSync(out);
    const imported = await runCli(['import', join(out, file), '--team', `${ws.actor.team}-copy`, '--json'], place());
    expect(imported.json()).toMatchObject({ imported: 2, rejected: [] });
  });

  it('says in every report that the judge saw only part of a trial, and warns of text that YAML may have cut', async () => {
    ws.provider.script = ({ system }) => (system.includes('You grade') ? '{"passed": true}' : 'word '.repeat(50_000));
    const prompts = 'prompts:\n  - text: Press # to go on\n    asserts: [{type: rubric, value: Is long}]';
    writeFileSync(join(ws.folder, 'benchmark.yaml'), `model: mock/small\n${prompts}`);
    const files = ['junit.xml', 'report.md'].map((name) => join(tempFolder(), name));
    const { code, stdout, stderr } = await run('--junit', files[0], '--markdown', files[1]);
    expect([code, stderr]).toEqual([0, expect.stringContaining('benchmark.yaml:3: YAML reads "# to go on"')]);
    for (const report of [stdout, ...files.map((file) => readFileSync(file, 'utf8'))])
      expect(report).toContain('The evidence was cut to 240,000');
  });

  it('prints one Run under --json, and exits 0, or 2 if it is incomplete', async () => {
    ws.write({ prompts: questions(1), max_retries: 0 });
    const passing = await run('--json', '--model', 'mock/small,mock/large');
    expect([passing.code, passing.json()]).toMatchObject([
      0,
      { status: 'complete', score: 100, siblings: [{ model: 'mock/large' }] },
    ]);
    ws.provider.script = () => ({ status: 500 });
    const incomplete = await run('--json');
    expect([incomplete.code, incomplete.json().status]).toEqual([2, 'incomplete']);
  });

  it('names the line of a model that nobody serves', async () => {
    writeFileSync(ws.file, 'project: shop\nmodel: lama3\nprompts:\n  - text: Hi\n');
    const { code, stderr } = await run();
    expect([code, stderr]).toEqual([2, expect.stringMatching(/benchmark\.yaml:2.*provider\/name/s)]);
  });

  it.each([
    ['SIGINT', 'cancelled'],
    ['SIGKILL', 'incomplete'],
  ] as const)('is left by %s as %s, and resumes without repeating a trial', async (signal, status) => {
    const stuck = hangOnThird();
    const running = startCli(runArgs(), place());
    await stuck();
    await running.stop(signal);
    vi.stubEnv('SKILLGAUGE_LOCK_SECONDS', SKILLGAUGE_LOCK_SECONDS);
    onTestFinished(() => void vi.unstubAllEnvs());
    await expect.poll(newest, PATIENTLY).toMatchObject({ status });

    const resumed = await run('--resume', '--json');
    expect([resumed.code, resumed.json().trials, order()]).toEqual([0, 4, '12334']);
  });

  it('says that the cap which stopped it has to be raised', async () => {
    ws.write({ prompts: questions(3), concurrency: 1 });
    expect((await run('--budget', '0.01')).stdout).toMatch(/To finish it: .* --resume \S+ --budget USD/);
  });

  it('repeats none of many quick trials that were finished when it was killed', async () => {
    ws.write({ prompts: questions(250), concurrency: 1 });
    const options = { ...place(), home: tempFolder() };
    const running = startCli(runArgs(), options);
    await new Promise<void>((reached) => {
      ws.provider.script = ({ prompt }) => {
        if (prompt !== 'Question 200') return 'Fine.';
        reached();
        return SILENCE;
      };
    });
    await running.stop('SIGKILL');
    ws.provider.script = () => 'Fine.';

    const resumed = await runCli(runArgs('--resume', '--json'), { ...options, ...place({ SKILLGAUGE_LOCK_SECONDS }) });
    expect([resumed.code, resumed.json().trials, ws.provider.asked.length]).toEqual([0, 250, 251]);
    expect(readdirSync(join(options.home, 'trials'))).toEqual([]);
  });
});

describe('run --against', SLOW, () => {
  function commitSkill(body: string) {
    ws.provider.script = followsSkill;
    ws.writeSkill(body);
    ws.write({ skills: SKILLS, prompts: questions(4) });
    ws.commit();
  }

  it('needs no history for a git ref, and fails on a prompt that is confirmed broken', async () => {
    commitSkill('Be brief.');
    ws.writeSkill('Botch Question 2.');
    const broken = await run('--against', 'main', '--json');
    expect([broken.code, broken.json()]).toMatchObject([
      1,
      { score: 75, trials: 4, skills: [{ version: 2 }], comparison: { verdict: 'regressed' } },
    ]);

    ws.provider.asked.length = 0;
    const unconfirmed = await run('--against', 'main', '--no-confirm');
    // The baseline is stored by now, so only the call after each reading of the changed skill is live.
    expect([unconfirmed.code, ws.provider.asked.length]).toEqual([0, 4]);
    expect(unconfirmed.stdout).toMatch(/inconclusive/i);
  });

  it('passes a run that fails no worse than its baseline, and exits 2 with no shared prompt', async () => {
    commitSkill('Botch Question 1.');
    await ws.run({ name: 'before' });
    const same = await run('--against', 'before', '--json');
    expect([same.code, same.json()]).toMatchObject([0, { passed: false, verdict: 'unchanged' }]);

    ws.write({ skills: SKILLS, prompts: [{ text: 'Something new' }] });
    const results = await Promise.all(['before', 'main', 'nowhere'].map((against) => run('--against', against)));
    expect(results.map(({ code }) => code)).toEqual([2, 2, 2]);
    expect(results[2].stderr).toContain('neither a run nor a git ref');
  });
});

it('run --queue with no worker exits 2, and leaves the run for the first that starts', SLOW, async () => {
  const options = place();
  hangOnThird();
  ws.provider.script = () => 'Fine.';
  const queued = await runCli(runArgs('--queue', '--json'), options);
  expect([queued.code, queued.json()]).toMatchObject([2, { status: 'queued', passed: null }]);
  expect(queued.stderr).toContain('No worker is running. The run stays in the queue');
  const worker = startCli(['worker'], options);
  try {
    await expect.poll(() => getRun(ws.actor, queued.json().id), PATIENTLY).toMatchObject({ status: 'complete' });
  } finally {
    await worker.stop();
  }
});

describe.each(['Postgres', 'Redis'])('run --queue on %s', SLOW, (queue) => {
  it.skipIf(queue === 'Redis' && !hasRedis)('is finished by another worker when the first is killed', async () => {
    const redis = queue === 'Redis' ? await startRedis() : null;
    const options = place({ REDIS_URL: redis?.url ?? '', SKILLGAUGE_LOCK_SECONDS: '3' });
    const stuck = hangOnThird();
    const queued = (await runCli(runArgs('--detach', '--json'), options)).json();
    expect(queued).toMatchObject({ status: 'queued', passed: null });

    const workers = [startCli(['worker'], options)];
    try {
      await stuck();
      await workers[0].stop('SIGKILL');
      workers.push(startCli(['worker'], options));
      await expect.poll(() => getRun(ws.actor, queued.id), PATIENTLY).toMatchObject({ status: 'complete', trials: 4 });
      expect(order()).toBe('12334');

      const waited = await runCli(runArgs('--queue', '--json', '--model', 'mock/small,mock/large'), options);
      expect([waited.code, waited.json()]).toMatchObject([
        0,
        { verdict: 'unchanged', siblings: [{ status: 'complete' }] },
      ]);
    } finally {
      await Promise.all(workers.map((worker) => worker.stop()));
      await redis?.stop();
    }
  });
});
