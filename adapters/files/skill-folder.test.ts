import { chmodSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '@/testing/temp-folder';
import { readSkillFolder } from './skill-folder';

const SKILL = '---\nname: shop\ndescription: Sells.\n---\n';
const pathsIn = async (path) => (await readSkillFolder(path)).files.map((file) => file.path);

it('takes the folder less dotfiles, git-ignored files, benchmarks and settings', async () => {
  const root = tempFolder({
    '.git/info/exclude': 'private.md\n',
    '.gitignore': '*.log\n/shop/out/\n',
    'shop/SKILL.md': SKILL,
    'shop/.env': 'KEY=1',
    'shop/.gitignore': '!kept.log\n',
    'shop/private.md': '',
    'shop/debug.log': '',
    'shop/kept.log': '',
    'shop/out/run.jsonl': '',
    'shop/docs/api.md': '',
    'shop/docs/prompts.yaml': 'prompts: [greeting]',
    'shop/skillgauge.yaml': '',
    'shop/tests.yml': 'model: m\nprompts:\n  - text: "not closed',
    'shop/flow.yaml': '{"model": "m", "prompts": []}',
    'shop/evals/evals.json': '[]',
    'shop/evals/files/input.csv': '',
  });
  expect(await pathsIn(join(root, 'shop'))).toEqual(['SKILL.md', 'docs/api.md', 'docs/prompts.yaml', 'kept.log']);
});

it('reads a skill whose whole folder is git-ignored', async () => {
  const root = tempFolder({ '.gitignore': 'local/\n', 'local/shop/SKILL.md': SKILL, 'local/shop/api.md': '' });
  expect(await pathsIn(join(root, 'local/shop/SKILL.md'))).toEqual(['SKILL.md', 'api.md']);
});

it("follows a link only to one of the skill's own files", async () => {
  const root = tempFolder({ 'outside/note.md': 'x', 'shop/SKILL.md': SKILL, 'shop/api.md': 'API', 'shop/.env': 'x' });
  const links = {
    'alias.md': 'api.md',
    'out.md': '../outside/note.md',
    out: '../outside',
    'env.md': '.env',
    loop: '.',
    broken: 'none',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, 'shop', name));
  expect(await pathsIn(join(root, 'shop'))).toEqual(['SKILL.md', 'alias.md', 'api.md']);

  symlinkSync('../shop/SKILL.md', join(root, 'outside/SKILL.md'));
  await expect(pathsIn(join(root, 'outside'))).rejects.toThrow('leads outside its folder');
  symlinkSync('shop', join(root, 'linked'));
  expect(await pathsIn(join(root, 'linked'))).toContain('api.md');
});

it('takes a file of another name alone', async () => {
  const root = tempFolder({ 'refunds.md': 'Handles refunds.', 'other.md': '' });
  expect(await readSkillFolder(join(root, 'refunds.md'))).toMatchObject({
    name: 'refunds',
    files: [{ path: 'SKILL.md' }],
  });
});

it('names the file and the limit that a skill is over', async () => {
  const crowded = tempFolder({
    'SKILL.md': SKILL,
    ...Object.fromEntries(Array.from({ length: 2001 }, (_, n) => [`src/${n}`, ''])),
  });
  await expect(readSkillFolder(crowded)).rejects.toThrow(/SKILL.md: .*2,000 files.*folder of its own/);

  const heavy = tempFolder({ 'SKILL.md': SKILL, 'video.mp4': '' });
  truncateSync(join(heavy, 'video.mp4'), 2 ** 26);
  await expect(readSkillFolder(heavy)).rejects.toThrow('limit of 50 MB');
  truncateSync(join(heavy, 'SKILL.md'), 2 ** 20 + 1);
  await expect(readSkillFolder(heavy)).rejects.toMatchObject({
    code: 'too_large',
    message: expect.stringContaining('1 MB'),
  });
});

it('leaves out what a benchmark in the folder brings into its trials, unless SKILL.md refers to it', async () => {
  const root = tempFolder({
    'SKILL.md': `${SKILL}Run \`./scripts/total.sh\`, then checks/lint.sh. Read the input, and old-sales.csv.`,
    'scripts/total.sh': '',
    'scripts/helper.sh': '',
    'checks/lint.sh': '',
    'checks/verify.sh': '',
    'input/a.csv': '',
    'sales.csv': '',
    'answer.txt': '42',
    'notes.md': '',
    'tests/benchmark.yaml': `
      files: [../input, ../scripts, .., ../.., missing]
      common_asserts: [{ type: command, run: "true", files: ../answer.txt }]
      prompts:
        - { text: Go, files: [{ from: ../sales.csv, to: in.csv }], asserts: [{ type: command, run: sh verify.sh, files: [../checks/] }] }
      agent: codex`.replaceAll('\n      ', '\n'),
  });
  symlinkSync('answer.txt', join(root, 'alias.txt'));
  expect(await pathsIn(root)).toEqual([
    'SKILL.md',
    'checks/lint.sh',
    'notes.md',
    'scripts/helper.sh',
    'scripts/total.sh',
  ]);
});

it("does not count a benchmark's inputs towards the limits", async () => {
  const root = tempFolder({
    'SKILL.md': SKILL,
    'tests.yaml': 'model: m\nfiles: input\nprompts: []',
    ...Object.fromEntries(Array.from({ length: 2001 }, (_, n) => [`input/${n}`, ''])),
  });
  truncateSync(join(root, 'input/0'), 2 ** 26);
  expect(await pathsIn(root)).toEqual(['SKILL.md']);
});

it("changes the hash with a script's mode, and not with that of SKILL.md", async () => {
  const root = tempFolder({ 'SKILL.md': SKILL, 'run.sh': '' });
  const { hash } = await readSkillFolder(root);
  chmodSync(join(root, 'SKILL.md'), 0o755);
  expect((await readSkillFolder(root)).hash).toBe(hash);
  chmodSync(join(root, 'run.sh'), 0o700);
  const changed = await readSkillFolder(root);
  expect(changed.files[1].executable).toBe(true);
  expect(changed.hash).not.toBe(hash);
});
