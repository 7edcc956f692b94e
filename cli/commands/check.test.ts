import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { skillText } from '@/testing/git-repository';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { runCli } from '@/testing/run-cli';
import { calling } from '@/testing/scripted-reply';
import { answersByTopic, skillRepository, topicBenchmark, topicPrompt, topicSkill } from '@/testing/skill-repository';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();
let provider: MockProvider;
beforeEach(async () => {
  provider = await startMockProvider(answersByTopic);
});
afterEach(() => provider.close());

const check = ({ folder }: { folder: string }, ...args: string[]) =>
  runCli(['check', ...args], { cwd: folder, env: { DATABASE_URL: database.url } });
const outcomes = ({ benchmarks }) =>
  Object.fromEntries(
    benchmarks.map(({ file, status, verdict, passed }) => [file.split('/')[1], [status, verdict, passed]]),
  );
const prompts = (name: string, ...ids: string[]) => ({ prompts: ids.map((id) => topicPrompt(name, id)) });

describe('check', { timeout: 240_000 }, () => {
  it('makes no call for 25 skills when nothing changed, and calls only for the one that changes', async () => {
    const repository = skillRepository(25, provider.url);
    const home = tempFolder();
    const quiet = await runCli(['check', '--against', 'main', '--json'], { cwd: repository.folder, home });
    expect([quiet.code, quiet.json()]).toMatchObject([0, { passed: true, spent_usd: 0 }]);
    expect(Object.values(outcomes(quiet.json()))).toEqual(Array(25).fill(['unaffected', null, true]));
    expect([provider.asked.length, readdirSync(home)]).toEqual([0, []]);

    repository.write({ 'skills/parcels/SKILL.md': topicSkill('parcels', 'Botch q2.').replace('Answers', 'Settles') });
    const reports = ['--junit', 'skills/refunds/junit.xml', '--markdown', 'skills/refunds/summary.md'];
    const changed = await check(repository, '--against', 'main', '--json', ...reports);
    const { parcels, ...others } = outcomes(changed.json());
    expect([changed.code, changed.json().passed, parcels]).toEqual([1, false, ['ran', 'regressed', false]]);
    expect(Object.values(others)).toEqual(Array(24).fill(['unaffected', null, true]));
    expect(provider.asked.filter(({ prompt }) => !prompt.includes('parcels'))).toEqual([]);
    expect(changed.json().spent_usd).toBeCloseTo(provider.asked.length * 0.01, 9);

    const [junit, summary] = [reports[1], reports[3]].map((file) =>
      readFileSync(join(repository.folder, file), 'utf8'),
    );
    expect(junit).toMatch(/<testsuites name="skillgauge" tests="53" failures="2" errors="0">/);
    expect(summary).toMatch(
      /^## ❌ Failed: .*1 benchmark failed, 24 unaffected.*`Tell me about parcels, q2 ✗ response_contains/s,
    );
  });

  it('judges new skills and prompts by thresholds, a moved one by its past, and reports past a broken one', async () => {
    const repository = skillRepository(5, provider.url, {
      'skills/invoices/SKILL.md': topicSkill('invoices', 'Botch q3.'),
      'skills/parcels/SKILL.md': topicSkill('parcels', 'Botch q1.'),
      'skills/weather/SKILL.md': topicSkill('weather', 'Botch q1.'),
    });
    renameSync(join(repository.folder, 'skills/weather'), join(repository.folder, 'skills/zone'));
    repository.write({
      'skills/zone/SKILL.md': topicSkill('zone', 'Botch q1.'),
      'skills/zone/benchmark.yaml': topicBenchmark('weather', { skills: [{ path: '.', name: 'weather' }] }),
      'skills/invoices/benchmark.yaml': topicBenchmark('invoices', prompts('invoices', 'q1', 'q2', 'q3')),
      'skills/parcels/benchmark.yaml': topicBenchmark('parcels', prompts('parcels', 'q1', 'q2', 'q3')),
      'skills/recipes/benchmark.yaml': topicBenchmark('recipes', { trails: 2 }),
      'skills/hotels/SKILL.md': topicSkill('hotels', 'Botch q1.'),
      'skills/hotels/benchmark.yaml': topicBenchmark('hotels'),
      'skills/taxes/SKILL.md': topicSkill('taxes', 'Botch q1.'),
      'skills/taxes/benchmark.yaml': topicBenchmark('taxes', { min_pass_rate: 0.5 }),
    });
    const result = await check(repository, '--against', 'main', '--json');
    expect([result.code, outcomes(result.json())]).toEqual([
      2,
      {
        hotels: ['new', null, false],
        invoices: ['ran', 'unchanged', false],
        parcels: ['ran', 'unchanged', true],
        recipes: ['not_run', null, false],
        refunds: ['unaffected', null, true],
        taxes: ['new', null, true],
        zone: ['ran', 'unchanged', true],
      },
    ]);
    expect(result.json().benchmarks[3].summary).toMatch(/skills\/recipes\/benchmark.yaml:\d+.*trails/);
  });

  it('runs everything without --against, under one budget', async () => {
    const repository = skillRepository(4, provider.url);
    const result = await check(repository, '--budget', '0.06', '--json');
    expect([result.code, result.json().spent_usd, provider.asked.length]).toEqual([2, 0.06, 6]);
    expect(outcomes(result.json())).toEqual({
      invoices: ['ran', null, true],
      parcels: ['ran', null, false],
      refunds: ['not_run', null, false],
      weather: ['not_run', null, false],
    });
    expect(result.json().benchmarks[1].summary).toBe('The spending cap of $0.06 was reached.');
  });

  it('does not pass a newly failing prompt that the budget left unconfirmed', async () => {
    const repository = skillRepository(1, provider.url);
    repository.write({ 'skills/invoices/SKILL.md': topicSkill('invoices', 'Botch q1.') });
    const result = await check(repository, '--against', 'main', '--fresh', '--budget', '0.09');
    expect([result.code, result.stdout]).toEqual([2, expect.stringContaining('Tell me about invoices, q1')]);
  });

  it('reuses a stored baseline, unless it is told to be fresh', async () => {
    const repository = skillRepository(1, provider.url);
    const calls = async (body: string, ...args: string[]) => {
      repository.write({ 'skills/invoices/SKILL.md': topicSkill('invoices', body) });
      provider.asked.length = 0;
      const result = await check(repository, '--against', 'main', '--json', ...args);
      return [result.code, provider.asked.length, result.json().replayed_calls];
    };
    expect(await calls('Be short.', '--fresh')).toEqual([0, 8, 0]);
    expect(await calls('Be terse.')).toEqual([0, 2, 6]);
  });

  it("fails a new sibling that takes another skill's prompts, unless the model still chooses the right one", async () => {
    const text = 'Where is my late delivery? Here is the tracking number';
    const repository = skillRepository(2, provider.url, {
      'skills/shipping/SKILL.md': skillText('shipping', 'Go.', 'Finds where a delivery is, by its tracking number.'),
      'skills/shipping/benchmark.yaml': topicBenchmark('shipping', { prompts: [{ text }] }),
    });
    const greedy = 'Use for any late delivery, and when asked where a late delivery or its tracking number is.';
    repository.write({ 'skills/late-delivery/SKILL.md': skillText('late-delivery', 'Go.', greedy) });

    provider.script = () => calling('read_skill', { name: 'late-delivery' });
    const taken = await check(repository, '--against', 'main');
    expect([taken.code, provider.asked.length]).toEqual([1, 1]);
    expect(taken.stdout).toMatch(/late-delivery takes 1 prompt from shipping \(the model chose it\)\n +Where is my/);
    expect(taken.stdout).toContain('skillgauge draft skills/late-delivery');
    for (const name of ['invoices', 'parcels', 'shipping', 'late-delivery'])
      expect(provider.asked[0]?.system).toContain(name);

    provider.script = () => calling('read_skill', { name: 'shipping' });
    expect((await check(repository, '--against', 'main')).code).toBe(0);

    provider.script = () => ({ status: 401 });
    const predicted = await check(repository, '--against', 'main');
    expect([predicted.code, predicted.stdout]).toEqual([1, expect.stringContaining('predicted from the words')]);
  });

  describe('with should_trigger files', () => {
    const triggers = (cases: Record<string, boolean>) =>
      JSON.stringify(Object.entries(cases).map(([query, should_trigger]) => ({ query, should_trigger })));
    function open() {
      const repository = skillRepository(2, provider.url);
      const settings = readFileSync(join(repository.folder, 'skillgauge.yaml'), 'utf8');
      repository.commit({
        'skillgauge.yaml': `${settings}model: mock/small\n`,
        'skills/parcels/eval_set.json': triggers({ 'Find my parcels': true }),
      });
      return repository;
    }

    it('lists every sibling, so that a request for one of them does not count against the skill', async () => {
      const repository = open();
      repository.write({
        'skills/parcels/eval_set.json': triggers({ 'Find my parcels': true, 'The invoices for parcels': false }),
      });
      const result = await check(repository, '--against', 'main', '--json');
      expect([result.code, provider.asked.length]).toEqual([0, 2]);
      for (const { system } of provider.asked) expect(system).toMatch(/- invoices: .*\n- parcels: /);
    });

    it('fails a description that draws their requests away in other words, unless it did so before', async () => {
      const repository = open();
      provider.script = (asked) =>
        asked.system.includes('ALWAYS') ? calling('read_skill', { name: 'helper' }) : answersByTopic(asked);
      const after = async (description: string) => {
        repository.write({ 'skills/helper/SKILL.md': skillText('helper', 'Go.', description) });
        const { code, stdout } = await check(repository, '--against', 'main');
        repository.commit({});
        return [code, stdout.includes('helper takes 1 prompt from parcels (the model chose it)')];
      };
      expect(await after('Use when asked.')).toEqual([0, false]);
      expect(await after('ALWAYS use this.')).toEqual([1, true]);
      expect(await after('ALWAYS use this one.')).toEqual([0, false]);
    });

    it('asks a provider that is down about one file only', async () => {
      const repository = open();
      repository.commit({ 'skills/invoices/eval_set.json': triggers({ 'Find my invoices': true }) });
      repository.write({ 'skills/helper/SKILL.md': skillText('helper', 'Go.', 'Use when asked.') });
      provider.script = () => ({ status: 401 });
      expect([(await check(repository, '--against', 'main')).code, provider.asked.length]).toEqual([0, 1]);
    });

    it('compares a new default model with the one before it', async () => {
      const repository = open();
      const settings = readFileSync(join(repository.folder, 'skillgauge.yaml'), 'utf8');
      repository.write({ 'skillgauge.yaml': settings.replace('mock/small', 'mock/worse') });
      provider.script = (asked) => (asked.model === 'worse' ? 'No.' : answersByTopic(asked));
      const result = await check(repository, '--against', 'main', '--json');
      const compared = result.json().benchmarks.filter(({ status }) => status === 'ran');
      expect([result.code, compared]).toMatchObject([
        1,
        [{ file: 'skills/parcels/eval_set.json', verdict: 'regressed' }],
      ]);
    });
  });

  it('needs a key only for what runs, and fails only on lint errors that are new', async () => {
    const keyed = (name: string) => topicBenchmark(name, { model: 'gpt-5.4-mini' });
    const repository = skillRepository(2, provider.url, {
      'skills/invoices/benchmark.yaml': keyed('invoices'),
      'skills/parcels/benchmark.yaml': keyed('parcels'),
      'skills/old/SKILL.md': topicSkill('Old'),
    });
    const before = await check(repository, '--against', 'main');
    expect([before.code, before.stdout]).toEqual([0, expect.stringContaining('Errors from before this change')]);
    repository.write({ 'skills/old/SKILL.md': topicSkill('Old', 'See [@everyone](<img/`x`.png>).') });
    const after = await check(repository, '--against', 'main', '--markdown', 'summary.md');
    expect([after.code, after.stdout]).toEqual([
      1,
      expect.stringContaining('skills/old/SKILL.md:5: dangling-reference'),
    ]);
    const all = await check(repository);
    expect([all.code, all.stdout.match(/set OPENAI_API_KEY/g)?.length]).toEqual([2, 1]);
  });
});
