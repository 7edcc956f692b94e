import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { type BenchmarkFile, readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { commitFolder, gitIn } from '@/testing/git-repository';
import { tempFolder } from '@/testing/temp-folder';
import { readBenchmarkAtRef, readSkillAtRef, resolveRef } from './read-at-ref';

const root = tempFolder({
  '.gitignore': '*.log',
  'tests/b.yaml': 'model: m\nskills: [{path: ../linked}]\nprompts: [{text: Old}]',
  'my skills/shop/SKILL.md': '# shop\nOld.',
  'my skills/shop/döcs/api.md': 'API',
  'my skills/shop/debug.log': '',
  'secret.txt': 'x',
});
const git = gitIn(root);
const file = join(root, 'tests/b.yaml');
let committed: BenchmarkFile;

beforeAll(async () => {
  symlinkSync('my skills/shop', join(root, 'linked'));
  symlinkSync('döcs/api.md', join(root, 'my skills/shop/alias.md'));
  symlinkSync('../../secret.txt', join(root, 'my skills/shop/out.md'));
  commitFolder(root);
  committed = await readBenchmarkFile(file);
  writeFileSync(file, 'model: m\nprompts: [{text: New}]');
  writeFileSync(join(root, 'new.yaml'), '');
  rmSync(join(root, 'my skills'), { recursive: true });
});

it('reads a benchmark and its skills as the disk had them, and leaves the work tree alone', async () => {
  const status = git('status', '--porcelain');
  expect(await readBenchmarkAtRef(file, 'main')).toEqual({ ...committed, tree: expect.anything() });
  expect(committed.skills[0].snapshot.files.map(({ path }) => path)).toEqual(['SKILL.md', 'alias.md', 'döcs/api.md']);
  expect((await readSkillAtRef(join(root, 'my skills/shop'), 'HEAD')).hash).toBe(committed.skills[0].snapshot.hash);
  expect(git('status', '--porcelain')).toBe(status);
});

it('reads the commit when the repository is reached through a link', async () => {
  const link = join(tempFolder(), 'tests');
  symlinkSync(join(root, 'tests'), link);
  writeFileSync(join(root, 'tests/plain.yaml'), 'model: m\nprompts: [{text: Old}]');
  git('add', 'tests/plain.yaml');
  git('commit', '-qm', 'Second');
  writeFileSync(join(root, 'tests/plain.yaml'), 'changed');
  expect((await readBenchmarkAtRef(join(link, 'plain.yaml'), 'main')).text).toContain('Old');
});

it('tells a missing file from a missing ref or repository', async () => {
  expect(await readBenchmarkAtRef(join(root, 'new.yaml'), 'main')).toBeNull();
  await expect(readBenchmarkAtRef(file, 'nope')).rejects.toThrow('no commit "nope"');
  await expect(readSkillAtRef(join(root, 'other'), 'main')).rejects.toThrow(/other at main: There is no such file/);
  expect(await resolveRef(tempFolder(), 'main')).toBeNull();
});

it("falls back to the remote's branch, as a CI checkout needs", async () => {
  git('update-ref', 'refs/remotes/origin/release', 'main');
  expect(await resolveRef(root, 'release')).toBe(git('rev-parse', 'main').trim());
});

it('never takes a ref as an option', async () => {
  const written = join(root, 'written');
  for (const ref of ['--all', `--output=${written}`, '', '^main', 'main\0'])
    expect(await resolveRef(root, ref)).toBeNull();
  expect(existsSync(written)).toBe(false);
});
