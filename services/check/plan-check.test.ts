import { appendFileSync, chmodSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { gitIn, skillText } from '@/testing/git-repository';
import { skillRepository, topicBenchmark, topicPrompt, topicSkill } from '@/testing/skill-repository';
import { tempFolder } from '@/testing/temp-folder';
import { planCheck } from './plan-check';

const [INVOICES, PARCELS, REFUNDS] = ['invoices', 'parcels', 'refunds'].map((name) => `skills/${name}/benchmark.yaml`);
const open = (more = {}) => skillRepository(3, 'http://127.0.0.1:9/v1', more);

function planOf({ folder }: { folder: string }, against: string | null = 'main', paths = ['.']) {
  process.env.SKILLGAUGE_WORKSPACE = folder;
  const absolute = paths.map((path) => join(folder, path));
  return planCheck(LOCAL_ACTOR, absolute, against ?? undefined);
}

/** The benchmarks that are due, with how each is judged. */
async function due(...args: Parameters<typeof planOf>) {
  const { benchmarks } = await planOf(...args);
  const running = benchmarks.filter(({ action }) => action !== 'skip');
  return Object.fromEntries(running.map(({ path, action }) => [relative(args[0].folder, path), action]));
}

describe('what is found', () => {
  const evals = JSON.stringify({ evals: [{ id: 1, prompt: 'Hello', expected_output: 'A greeting' }] });
  const files = {
    '.gitignore': 'build/\n*.local.yaml\n',
    '.claude/skills/one/SKILL.md': topicSkill('one'),
    '.claude/skills/one/evals/evals.json': evals,
    '.claude/skills/one/templates/SKILL.md': 'A template.',
    '.claude/skills/one/mine.local.yaml': topicBenchmark('one'),
    '.agents/skills/two/SKILL.md': topicSkill('two'),
    '.agents/skills/two/evals/queries.json': JSON.stringify([{ query: 'About two', should_trigger: true }]),
    'plugins/a/skills/three/SKILL.md': topicSkill('three'),
    'plugins/a/plugin.json': JSON.stringify({ skills: ['./skills'], prompts: [] }),
    'plugins/a/skills/three/benchmark.yaml': topicBenchmark('three', { files: '../../../../samples' }),
    'samples/faulty/SKILL.md': 'An input, faulty on purpose.',
    'node_modules/x/SKILL.md': topicSkill('x'),
    'build/copy/SKILL.md': topicSkill('copy'),
    '.github/workflows/benchmark.yml': 'on: push\n',
  };

  it.each(['in git', 'outside git'])('is the same %s, with each linked skill once', async (where) => {
    const folder = tempFolder(files);
    symlinkSync('../../.agents/skills/two', join(folder, '.claude/skills/two'));
    symlinkSync('../plugins/a/skills', join(folder, '.agents/more'));
    symlinkSync('..', join(folder, 'plugins/skills'));
    if (where === 'in git') gitIn(folder)('init', '--quiet');
    const plan = await planOf({ folder }, null);
    expect(plan.skills.map(({ name }) => name)).toEqual(['two', 'one', 'three']);
    expect(Object.keys(await due({ folder }, null))).toEqual([
      '.agents/skills/two/evals/queries.json',
      '.claude/skills/one/evals/evals.json',
      'plugins/a/skills/three/benchmark.yaml',
    ]);
    expect(plan.benchmarks.map(({ problem }) => problem)).toEqual([null, null, null]);
  });

  it('leaves out another work tree, and takes in a benchmark that tests a named skill from elsewhere', async () => {
    const repository = open({
      'tests/all.yaml': topicBenchmark('parcels', { skills: [{ path: '../skills/parcels' }] }),
    });
    repository.git('worktree', 'add', '--quiet', '.claude/worktrees/other');
    expect((await planOf(repository)).skills).toHaveLength(3);
    expect(await due(repository)).toEqual({});
    expect(Object.keys(await due(repository, null, ['skills/parcels']))).toEqual([PARCELS, 'tests/all.yaml']);
  });

  it('is refused if it is nothing, and --against is refused outside git', async () => {
    await expect(planOf({ folder: tempFolder({ 'a.md': '' }) }, null)).rejects.toThrow('no skill or benchmark');
    await expect(planOf({ folder: tempFolder(files) })).rejects.toThrow('Leave out --against');
  });
});

describe('what a change reaches', () => {
  it('is nothing for files that no trial gets, or for reports', async () => {
    const repository = skillRepository(25, 'http://127.0.0.1:9/v1');
    repository.write({
      'README.md': 'Hello',
      'src/app.js': '1',
      '.gitignore': '*.tmp',
      'skills/parcels/.notes': 'Private',
      'skills/parcels/scratch.tmp': 'Ignored',
      'skills/parcels/summary.md': '## ✅ Passed: `skillgauge check`\n',
    });
    expect(await due(repository)).toEqual({});
    repository.write({ 'skills/weather/more.md': 'New' });
    expect(await due(repository)).toEqual({ 'skills/weather/benchmark.yaml': 'compare' });
  });

  it('is one skill, whether its file is committed, staged, edited, untracked, deleted or made executable', async () => {
    const file = 'skills/parcels/references/rates.md';
    const changes: Array<(repository: ReturnType<typeof open>) => unknown> = [
      ({ git, commit }) => [git('checkout', '--quiet', '-b', 'work'), commit({ [file]: 'New' })],
      ({ git, write }) => [write({ [file]: 'New' }), git('add', '.')],
      ({ write }) => write({ [file]: 'New' }),
      ({ write }) => write({ 'skills/parcels/scripts/ü x.sh': 'true' }),
      ({ folder }) => rmSync(join(folder, 'skills/parcels/references'), { recursive: true }),
      ({ folder }) => chmodSync(join(folder, file), 0o755),
    ];
    for (const change of changes) {
      const repository = open({ [file]: 'Old' });
      change(repository);
      expect(await due(repository), String(change)).toEqual({ [PARCELS]: 'compare' });
    }
  });

  it('is a skill from which an ignore rule takes a tracked file, or to which it gives one back', async () => {
    const repository = open({ 'skills/parcels/data/rates.csv': '1', 'skills/refunds/notes.txt': '1' });
    repository.write({ '.gitignore': '*.log\ndata/\n' });
    expect(await due(repository)).toEqual({ [PARCELS]: 'compare' });
    repository.commit({ '.gitignore': 'data/\n!notes.txt\n*.txt\n' });
    repository.write({ '.gitignore': 'data/\n*.txt\n!notes.txt\n' });
    expect(await due(repository)).toEqual({ [REFUNDS]: 'compare' });
    repository.write({ '.gitignore': '!notes.txt\n*.txt\n' });
    expect(await due(repository)).toEqual({ [PARCELS]: 'compare' });
  });

  it("includes a skill's benchmark though another benchmark takes all the skills as its input", async () => {
    const repository = open({
      'tests/all.yaml': topicBenchmark('invoices', { skills: [{ path: '../skills/invoices' }], files: '../skills' }),
    });
    repository.write({ 'skills/parcels/SKILL.md': topicSkill('parcels', 'Other.') });
    expect(await due(repository)).toMatchObject({ [PARCELS]: 'compare' });
  });

  it('is a should_trigger file only through the description', async () => {
    const file = 'skills/parcels/eval_set.json';
    const repository = open({ [file]: JSON.stringify([{ query: 'Find my parcels', should_trigger: true }]) });
    repository.write({ 'skills/parcels/SKILL.md': topicSkill('parcels', 'Other.') });
    expect(await due(repository)).toEqual({ [PARCELS]: 'compare' });
    repository.write({ 'skills/parcels/SKILL.md': topicSkill('parcels').replace('Answers', 'Settles') });
    expect(await due(repository)).toEqual({ [PARCELS]: 'compare', [file]: 'compare' });
  });

  it('follows fixtures, checks, mocks and links', async () => {
    const check = { type: 'command', run: 'sh verify.sh', files: '../../checks' };
    const repository = open({
      [INVOICES]: topicBenchmark('invoices', { files: '../../current' }),
      [PARCELS]: topicBenchmark('parcels', { common_asserts: [check] }),
      current: { link: 'latest' },
      latest: { link: 'data/a' },
      'data/a/x.csv': '1',
      'data/b/x.csv': '2',
      'checks/verify.sh': 'true',
    });
    repository.write({ 'data/b/x.csv': '3' });
    expect(await due(repository)).toEqual({});
    rmSync(join(repository.folder, 'latest'));
    symlinkSync('data/b', join(repository.folder, 'latest'));
    expect(await due(repository)).toEqual({ [INVOICES]: 'compare' });
    repository.git('checkout', '--quiet', '.');
    repository.write({
      'data/a/new.csv': '4',
      'checks/verify.sh': 'false',
      [REFUNDS]: topicBenchmark('refunds', { mocks: [{ tool: 'lookup', result: 'None' }] }),
    });
    expect(await due(repository)).toEqual({ [INVOICES]: 'compare', [PARCELS]: 'compare', [REFUNDS]: 'compare' });
  });

  it('follows only the settings that a benchmark uses', async () => {
    const repository = open({ [PARCELS]: topicBenchmark('parcels', { connectors: ['shop'] }) });
    const settings = join(repository.folder, 'skillgauge.yaml');
    appendFileSync(settings, 'connectors: { shop: { url: "http://127.0.0.1:9/a" } }\n');
    repository.commit({});
    const edit = (from: string, to: string) =>
      repository.write({ 'skillgauge.yaml': readFileSync(settings, 'utf8').replace(from, to) });
    edit('prices:', '# Ours\nteams: { shop: { paths: [skills] } }\nprices:\n  other: { input: 1, output: 1 }');
    expect(await due(repository)).toEqual({});
    edit('input: 10', 'input: 20');
    expect(await due(repository)).toEqual({});
    edit('9/a', '9/b');
    expect(await due(repository)).toEqual({ [PARCELS]: 'compare' });
    edit('9/v1', '10/v1');
    expect(Object.keys(await due(repository))).toHaveLength(3);
  });

  it("counts any code for a connector or a command agent, and another skill's only if code names it", async () => {
    const repository = open({
      [INVOICES]: topicBenchmark('invoices', { agent: { command: ['node', '../../agent/main.js'] } }),
      [PARCELS]: topicBenchmark('parcels', { connectors: { shop: { command: 'node', args: ['../../server.js'] } } }),
      'agent/main.js': '',
      'server.js': '',
    });
    const after = async (files: Record<string, string>) => {
      repository.write(files);
      const found = Object.keys(await due(repository));
      repository.commit({});
      return found;
    };
    expect(await after({ 'README.md': 'Hello', 'docs/a.md': 'Hello' })).toEqual([]);
    expect(await after({ 'skills/refunds/scripts/rates.js': '1' })).toEqual([REFUNDS]);
    expect(await after({ 'lib/deep/util.js': '1' })).toEqual([INVOICES, PARCELS]);
    expect(await after({ 'package-lock.json': '{}' })).toEqual([INVOICES, PARCELS]);
    await after({ 'server.js': 'import "./skills/refunds/scripts/rates.js"' });
    expect(await after({ 'skills/refunds/scripts/rates.js': '2' })).toEqual([INVOICES, PARCELS, REFUNDS]);
    await after({ 'server.js': 'serve("docs")' });
    expect(await after({ 'docs/a.md': 'Goodbye' })).toEqual([INVOICES, PARCELS]);
  });

  it('tells new benchmarks and prompts from moved and removed ones', async () => {
    const repository = open();
    const at = (path: string) => join(repository.folder, path);
    renameSync(at('skills/parcels'), at('skills/shipments'));
    rmSync(at('skills/refunds'), { recursive: true });
    repository.write({
      'skills/shipments/SKILL.md': topicSkill('parcels').replace('name: parcels', 'name: shipments'),
      'skills/weather/SKILL.md': topicSkill('weather'),
      'skills/weather/benchmark.yaml': topicBenchmark('weather'),
      [INVOICES]: topicBenchmark('invoices', { prompts: ['q2', 'q3'].map((id) => topicPrompt('invoices', id)) }),
    });
    expect(await planOf(repository)).toMatchObject({
      benchmarks: [
        { action: 'compare', new_prompts: ['q3'], removed_prompts: 1 },
        { action: 'compare', moved_from: at(PARCELS) },
        { action: 'new' },
      ],
      removed: [at(REFUNDS)],
    });
  });

  it('includes a benchmark that the change breaks or fixes, and not one that was broken elsewhere before', async () => {
    const repository = open({
      [INVOICES]: 'prompts: [\n',
      'stray/evals.json': '{"evals": [{"skill": "invoices"}]}',
      'tests/all.yaml': topicBenchmark('parcels', { skills: [{ path: '../skills/parcels' }] }),
    });
    repository.write({ [REFUNDS]: Buffer.from(`\uFEFF${topicBenchmark('refunds')}`, 'utf16le') });
    expect(await due(repository)).toEqual({ [REFUNDS]: 'thresholds' });
    repository.git('checkout', '--quiet', '.');
    rmSync(join(repository.folder, 'skills/parcels'), { recursive: true });
    expect(await due(repository)).toEqual({ 'tests/all.yaml': 'thresholds' });
    repository.git('checkout', '--quiet', '.');
    repository.write({ 'tests/all.yaml': 'promts: []', [INVOICES]: topicBenchmark('invoices') });
    const reached = { [INVOICES]: 'new', 'stray/evals.json': 'thresholds', 'tests/all.yaml': 'thresholds' };
    expect(await due(repository)).toEqual(reached);
  });
});

describe('the base', () => {
  function movedOn() {
    const repository = open();
    repository.git('branch', 'work');
    repository.commit({ 'skills/invoices/SKILL.md': topicSkill('invoices', 'Later work.') });
    repository.git('checkout', '--quiet', 'work');
    repository.commit({ 'skills/parcels/SKILL.md': topicSkill('parcels', 'Mine.') });
    return repository;
  }
  function cloneOf({ folder: origin }: { folder: string }, ...options: string[]) {
    const folder = tempFolder();
    gitIn(folder)('clone', '--quiet', ...options, `file://${origin}`, '.');
    return { folder, git: gitIn(folder) };
  }

  it('is where the branch left a target that has moved on', async () => {
    const repository = movedOn();
    expect((await planOf(repository)).base?.kind).toBe('merge_base');
    expect(await due(repository)).toEqual({ [PARCELS]: 'compare' });
  });

  it('is not held back by a local branch that lags behind its remote', async () => {
    const clone = cloneOf(movedOn());
    clone.git('branch', '--no-track', 'main', 'origin/main~1');
    clone.git('rebase', '--quiet', 'origin/main');
    expect(await due(clone)).toEqual({ [PARCELS]: 'compare' });
    expect(Object.keys(await due(clone, 'HEAD~2'))).toEqual([INVOICES, PARCELS]);
    clone.git('checkout', '--quiet', '--detach', 'origin/main');
    expect(await due(clone)).toEqual({ [INVOICES]: 'compare' });
  });

  it('is the ref itself in a clone with no shared history, and a missing one comes with a command that works', async () => {
    const origin = movedOn();
    const both = cloneOf(origin, '--depth=1', '--no-single-branch');
    expect((await planOf(both)).base?.kind).toBe('unrelated');
    expect(Object.keys(await due(both))).toEqual([INVOICES, PARCELS]);

    const single = cloneOf(origin, '--depth=1');
    const message = await planOf(single).then(String, (error: Error) => error.message);
    single.git(...(message.split('git ').at(-1) ?? '').split(' '), '--quiet');
    expect(await due(single)).toEqual({ [PARCELS]: 'compare' });
  });
});

describe('lint', () => {
  const errorsOf = async (...args: Parameters<typeof planOf>) =>
    (await planOf(...args)).lint
      .filter(({ severity }) => severity === 'error')
      .map(({ rule, is_new }) => [rule, is_new]);

  it('tells the errors that a change brings from those before it, though lines and folders move', async () => {
    const repository = open({ 'skills/old/SKILL.md': topicSkill('old', 'See [it](gone.md).') });
    expect(await errorsOf(repository, null)).toEqual([['dangling-reference', true]]);
    expect(await errorsOf(repository)).toEqual([['dangling-reference', false]]);
    rmSync(join(repository.folder, 'skills/old'), { recursive: true });
    repository.write({ 'more/old/SKILL.md': topicSkill('old', 'See [this](new.md).\n\nSee [it](gone.md).') });
    expect(await errorsOf(repository)).toEqual([
      ['dangling-reference', true],
      ['dangling-reference', false],
    ]);
  });

  it("lets an agent's own keys and a namesake in another plugin pass, but not one in the same folder", async () => {
    const repository = open();
    const other = skillText('parcels', 'Other.').replace('---\n', '---\nargument-hint: "[id]"\n');
    repository.write({ 'plugins/a/skills/parcels/SKILL.md': other });
    expect(await errorsOf(repository)).toEqual([]);
    repository.write({ 'skills/a/parcels/SKILL.md': other });
    expect(await errorsOf(repository)).toEqual([['duplicate-name', true]]);
  });
});

describe('routing', () => {
  const benchmark = (name: string, text: string) => topicBenchmark(name, { prompts: [{ text }] });
  const library = {
    'skills/shipping/SKILL.md': skillText(
      'shipping',
      'Go.',
      'Finds where a delivery is, by its courier tracking number.',
    ),
    'skills/shipping/benchmark.yaml': benchmark('shipping', 'Where is my late delivery? Here is the tracking number'),
    'skills/support/SKILL.md': skillText('support', 'Go.', 'Handles a complaint about late service.'),
  };
  const greedy = 'Where is my late delivery: use for any late delivery or tracking number.';
  const taken = [{ expected: 'shipping', rival: 'support', is_taken: true }];

  it('sees a sibling that is reworded to take a prompt, from either side of it', async () => {
    const repository = open(library);
    repository.write({ 'skills/support/SKILL.md': skillText('support', 'Go.', `"${greedy}"`) });
    for (const path of ['.', 'skills/support', 'skills/shipping'])
      expect((await planOf(repository, 'main', [path])).routing.misroutes).toMatchObject(taken);
    expect((await planOf(repository, 'main', ['skills/parcels'])).routing.misroutes).toEqual([]);
    repository.commit({});
    repository.write({ 'skills/support/SKILL.md': skillText('support', 'Another body.', `"${greedy}"`) });
    expect((await planOf(repository)).routing.misroutes).toEqual([]);
  });

  it('sees a skill that is reworded to lose its own prompt', async () => {
    const repository = open(library);
    repository.write({ 'skills/shipping/SKILL.md': skillText('shipping', 'Go.', 'Logistics.') });
    expect((await planOf(repository)).routing.misroutes).toMatchObject(taken);
  });
});
