import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { withFileTexts } from '@/core/skills/snapshot';
import { tempFolder } from '@/testing/temp-folder';
import { diskTree } from './file-tree';
import { readSkill } from './skill-folder';
import { whyUnwritable, writeSkill } from './write-skill';

const FILES = { 'SKILL.md': 'Old.\n', 'a.md': 'Old.\n', 'run.sh': 'old\n' };
const TEXTS = new Map(['SKILL.md', 'a.md', 'docs/deep/new.md', 'run.sh'].map((path) => [path, 'New.\n']));
const listing = (folder: string) => readdirSync(folder, { recursive: true }).sort();

async function open(files = {}) {
  const folder = tempFolder({ ...FILES, ...files });
  chmodSync(join(folder, 'run.sh'), 0o750);
  const checkout = await readSkill(diskTree, folder);
  const hash = async () => (await readSkill(diskTree, folder)).snapshot.hash;
  return { folder, checkout, hash, next: withFileTexts(checkout.snapshot, TEXTS) };
}

/** Writes in another process, in which `fault` happens in place of the rename that would put `file` in place. */
function writeElsewhere(folder: string, file: string, fault: string) {
  const script = `
    require(${JSON.stringify(createRequire(import.meta.url).resolve('tsx/cjs'))});
    const fs = require('node:fs');
    const rename = fs.renameSync;
    fs.renameSync = (from, to) => { if (to.endsWith(${JSON.stringify(file)})) { ${fault} } rename(from, to); };
    const load = (path) => require(${JSON.stringify(packagePath())} + '/' + path + '.ts');
    load('adapters/files/skill-folder').readSkill(load('adapters/files/file-tree').diskTree, '.').then((checkout) =>
      load('adapters/files/write-skill').writeSkill(checkout,
        load('core/skills/snapshot').withFileTexts(checkout.snapshot, new Map(${JSON.stringify([...TEXTS])}))));`;
  const env = { ...process.env, TSX_TSCONFIG_PATH: packagePath('tsconfig.json') };
  return spawnSync(process.execPath, ['-e', script], { cwd: folder, env, encoding: 'utf8' });
}

const KILL = "process.kill(process.pid, 'SIGKILL');";

test('all files are written with their modes, and nothing else is left', async () => {
  const { folder, checkout, next, hash } = await open();
  await writeSkill(checkout, next);
  expect(await hash()).toBe(next.hash);
  expect(statSync(join(folder, 'run.sh')).mode & 0o777).toBe(0o750);
  expect(listing(folder)).toEqual(['SKILL.md', 'a.md', 'docs', 'docs/deep', 'docs/deep/new.md', 'run.sh']);
});

test('a write that fails half way is undone', async () => {
  const { folder, checkout, hash } = await open();
  expect(writeElsewhere(folder, 'a.md', "throw new Error('The disk failed');").stderr).toContain(
    'a.md: The disk failed',
  );
  expect(listing(folder)).toEqual(Object.keys(FILES));
  expect(await hash()).toBe(checkout.snapshot.hash);
});

test('a write that is killed half way is finished by the next reader', async () => {
  const { folder, next, hash } = await open();
  expect(writeElsewhere(folder, 'a.md', KILL).signal).toBe('SIGKILL');
  expect(['run.sh', 'a.md'].map((path) => readFileSync(join(folder, path), 'utf8'))).toEqual(['New.\n', 'Old.\n']);
  expect(await hash()).toBe(next.hash);
  expect(listing(folder).filter((path) => path.includes('skillgauge'))).toEqual([]);
});

test('but not over what a person has written since', async () => {
  const { folder, hash } = await open();
  writeElsewhere(folder, 'a.md', KILL);
  writeFileSync(join(folder, 'a.md'), 'Mine.\n');
  await hash();
  expect(['a.md', 'SKILL.md'].map((path) => readFileSync(join(folder, path), 'utf8'))).toEqual(['Mine.\n', 'New.\n']);
});

test.each([
  [['out/x.md'], /outside/],
  [['same.md'], /same file as a.md/],
  [['a.md'], /same file as same.md/],
  [['a.md', 'same.md'], null],
  [['dangling.md'], /in its place/],
  [['ignored.log'], /in its place/],
  [['new.log'], /git ignores it/],
  [['checks/new.md'], /among tests/],
  [['docs/new.md'], null],
])('writing %j is refused for %s', async (paths, reason) => {
  const benchmark = 'model: m\nprompts: [{ text: Go, asserts: [{ type: command, run: "true", files: ./checks }] }]';
  const { folder } = await open({
    '.gitignore': '*.log',
    'ignored.log': 'x',
    'b.yaml': benchmark,
    'checks/a.txt': 'x',
  });
  symlinkSync(tempFolder(), join(folder, 'out'));
  symlinkSync('a.md', join(folder, 'same.md'));
  symlinkSync('nowhere', join(folder, 'dangling.md'));
  const checkout = await readSkill(diskTree, folder);
  const next = withFileTexts(checkout.snapshot, new Map(paths.map((path) => [path, 'New.\n'])));
  expect(await whyUnwritable(checkout, next, paths)).toEqual(
    reason && { path: paths[0], reason: expect.stringMatching(reason) },
  );
});
