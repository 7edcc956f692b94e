import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkModelNames } from '@/services/runs/check-models';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { tempFolder } from '@/testing/temp-folder';
import { readBenchmarkFile } from './benchmark-file';

const benchmark = (...paths) =>
  `model: m\nskills:\n${paths.map((path) => `  - path: ${path}\n`).join('')}prompts: [{text: Hi}]`;
const read = (path, files) => readBenchmarkFile(join(tempFolder(files), path));
const names = ({ skills }) => skills.map(({ snapshot }) => snapshot.name);

describe('a benchmark file', () => {
  it('finds its skills relative to itself', async () => {
    const files = { 'tests/b.yaml': benchmark('../a/SKILL.md', '..\\b'), 'a/SKILL.md': '# a', 'b/SKILL.md': '# b' };
    expect(names(await read('tests/b.yaml', files))).toEqual(['a', 'b']);
  });

  it('names the line of a skill that is missing or named twice', async () => {
    await expect(read('b.yaml', { 'b.yaml': benchmark('a', 'gone'), 'a/SKILL.md': '# a' })).rejects.toThrow(
      /b\.yaml:4: skills\[1\]\.path: .*gone.*no such file.*relative/,
    );
    await expect(
      read('b.yaml', { 'b.yaml': benchmark('a', 'b'), 'a/SKILL.md': '# a', 'b/SKILL.md': '# a' }),
    ).rejects.toThrow(/b\.yaml:4: .*Two skills are named "a"/);
  });

  it('says why it cannot be read', async () => {
    await expect(read('b.yaml', {})).rejects.toThrow('no benchmark file');
    await expect(read('.', {})).rejects.toThrow('is a folder');
    await expect(read('b.yaml', { 'b.yaml': Buffer.from(benchmark(), 'utf16le') })).rejects.toThrow('Save it as UTF-8');
  });
});

describe('an evals.json', () => {
  const evals = (...cases) => JSON.stringify({ skill_name: 'shop', evals: cases }, null, 2);

  it('runs on a model whose key is set', async ({ onTestFinished }) => {
    process.env.GEMINI_API_KEY = 'dummy';
    onTestFinished(() => void delete process.env.GEMINI_API_KEY);
    const file = await read('evals.json', {
      'SKILL.md': '# shop',
      'evals.json': evals({ prompt: 'Hi', assertions: ['x'] }),
    });
    expect(file.benchmark.model).toMatch(/^gemini-/);
  });

  it('is read, but runs on no model, where nothing names one', async () => {
    const files = { 'SKILL.md': '# shop', 'evals.json': evals({ prompt: 'Hi', assertions: ['x'] }) };
    const source = await read('evals.json', files);
    expect(() => checkModelNames(source.benchmark.models, source.path, source)).toThrow(/^No model is named/);
  });

  it('becomes judged checks on the skill around it, with input files of any type in the folder', async () => {
    const file = await read('evals/evals.json', {
      'SKILL.md': '# shop',
      'evals/files/sales.csv': 'day,total',
      'evals/files/logo.png': Buffer.from([0x89, 0]),
      'evals/evals.json': evals(
        {
          id: 1,
          prompt: 'Sum it under evals/files/logo.png',
          expected_output: 'A sum',
          assertions: ['Has a total'],
          files: ['evals/files/sales.csv', 'evals/files/logo.png'],
        },
        { id: 2, prompt: 'Chart it', expectations: ['Has axes', 'Has a title'] },
      ),
    });
    expect(file.skills[0].snapshot.files).toHaveLength(1);
    expect(file.benchmark.prompts).toMatchObject([
      {
        id: '1',
        text: expect.stringContaining('in your working folder: sales.csv, evals/files/logo.png'),
        files: [
          { from: '../evals/files/sales.csv', to: 'sales.csv' },
          { from: '../evals/files/logo.png', to: 'evals/files/logo.png' },
        ],
        asserts: [{ type: 'rubric', value: 'Has a total', reference: 'A sum' }],
      },
      { id: '2', text: 'Chart it', asserts: [{ value: 'Has axes' }, { value: 'Has a title' }] },
    ]);
  });

  it('gives a shell to a skill that has scripts', async () => {
    const files = { 'SKILL.md': '# shop', 'evals/evals.json': evals({ prompt: 'Hi', assertions: ['x'] }) };
    expect((await read('evals/evals.json', files)).benchmark.shell).toBeUndefined();
    expect((await read('evals/evals.json', { ...files, 'scripts/a.py': '' })).benchmark.shell).toBe(true);
  });

  it('may be a bare list, or name a skill in each case', async () => {
    const cases = [{ prompt: 'Tour', expected_output: 'A tour', scenario_type: 'easy' }];
    const bare = await read('evals.json', { 'SKILL.md': '# tour', 'evals.json': JSON.stringify(cases) });
    expect(bare.benchmark.prompts[0].asserts).toMatchObject([{ value: expect.stringContaining('A tour') }]);

    const files = { 'eng/tour/SKILL.md': '# tour', 'work/one/evals.json': evals({ ...cases[0], skill: 'eng/tour' }) };
    expect(names(await read('work/one/evals.json', files))).toEqual(['tour']);
  });

  it.each([
    [{ prompt: 'Hi' }, /evals\.json:4: evals\[0\]: nothing to check/],
    [{ prompt: 'Hi', assertions: ['x'], skill: 'no-such-skill' }, /no-such-skill\/SKILL\.md/],
    [{ prompt: 'Hi', assertions: ['x'], files: ['../outside.txt'] }, /"\.\.\/outside\.txt" is not in/],
  ])('refuses the case %j', async (entry, message) => {
    const files = { 'outside.txt': 'x', 'shop/SKILL.md': '# shop', 'shop/evals/evals.json': evals(entry) };
    await expect(read('shop/evals/evals.json', files)).rejects.toThrow(message);
  });
});

describe('a file of should_trigger cases', () => {
  const cases = [
    { query: 'Wo ist mein Päckchen?', should_trigger: true },
    { query: 'Pack my bag', should_trigger: false },
  ];
  const text = JSON.stringify(cases, null, 2);
  const skill = { 'post/SKILL.md': '---\nname: parcels\n---\nTrack.', 'post/scripts/a.py': '' };

  it.each([
    ['post/eval_set.json', text],
    ['post/evals/triggers.json', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['post/tests/deep/cases.json', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['post-workspace/trigger-eval.json', JSON.stringify({ evals: cases }).replaceAll('query', 'prompt')],
  ])('is read from %s, and is no part of the skill', async (path, content) => {
    const { benchmark, skills } = await read(path, { ...skill, [path]: content });
    expect(skills[0].snapshot.files.map((file) => file.path)).toEqual(['SKILL.md', 'scripts/a.py']);
    expect(benchmark.shell).toBeUndefined();
    expect(benchmark.prompts).toMatchObject([
      { text: cases[0].query, routing_only: true, asserts: [{ type: 'skill_loaded', skill: 'parcels' }] },
      { text: cases[1].query, routing_only: true, asserts: [{ type: 'skill_not_loaded', skill: 'parcels' }] },
    ]);
  });

  it('runs a case to its end if it has other checks too', async () => {
    const both = JSON.stringify([{ ...cases[0], assertions: ['Names the carrier'] }]);
    const [prompt] = (await read('post/evals.json', { ...skill, 'post/evals.json': both })).benchmark.prompts;
    expect([prompt.routing_only, prompt.asserts.map(({ type }) => type)]).toEqual([
      undefined,
      ['skill_loaded', 'rubric'],
    ]);
  });

  it('names the line of a mistake, and says where a stray file belongs', async () => {
    const files = { ...skill, 'post/a.json': text.replace('false', '"maybe"'), 'b.json': text };
    await expect(read('post/a.json', files)).rejects.toThrow(/a\.json:8: \[1\]\.should_trigger/);
    await expect(read('b.json', files)).rejects.toThrow("Move it into the skill's folder");
  });
});

describeCorpus('published evals', () => {
  it.each([
    'cro/evals/evals.json',
    'shadcn/evals/evals.json',
    'reference-splits/evals/evals.json',
    'code-tour/evals.json',
  ])('reads every case and check of %s', async (path) => {
    const json = JSON.parse(readFileSync(corpusPath('skill-evals', path), 'utf8'));
    const cases = json.evals ?? json;
    const folder = tempFolder(
      Object.fromEntries(cases.map(({ skill = path.split('/')[0] }) => [`${skill}/SKILL.md`, 'A skill.'])),
    );
    cpSync(corpusPath('skill-evals', path), join(folder, path));
    const { prompts } = (await readBenchmarkFile(join(folder, path))).benchmark;
    expect(prompts.map(({ id, text, asserts }) => [id, text, asserts.length])).toEqual(
      cases.map((one) => [String(one.id), one.prompt, (one.assertions ?? one.expectations ?? [1]).length]),
    );
  });
});
