import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { parseGitSource } from '@/core/skills/git-source';
import { useTestDatabase } from '@/testing/database';
import { gitRepository, skillText } from '@/testing/git-repository';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { getSkill } from './get-skill';
import { installSkills } from './install-skills';

useTestDatabase();
let workspace = '';
let team = '';
beforeEach(() => {
  [workspace, team] = [tempFolder(), teamActor().team];
  vi.stubEnv('SKILLGAUGE_WORKSPACE', workspace);
});
afterEach(() => vi.unstubAllEnvs());
const install = (url, options) => installSkills(LOCAL_ACTOR, url, { team, ...options });
const inWorkspace = (path) => join(workspace, 'skills', path);

it('copies skills with their scripts and inner links, less dotfiles and benchmarks', async () => {
  const repository = gitRepository({
    'shared/terms.md': 'Terms',
    'skills/shop/SKILL.md': skillText('shop'),
    'skills/shop/run.sh': 'echo',
    'skills/shop/.env': 'A=1',
    'skills/shop/docs': { link: '../../shared' },
    'skills/shop/benchmark.yaml': 'model: m\nschedule: "* * * * *"\nprompts: []',
    'skills/odd/SKILL.md': skillText('../../Odd'),
  });
  chmodSync(join(repository.folder, 'skills/shop/run.sh'), 0o755);
  repository.commit({});
  const report = await install(`file://${repository.folder}`);
  expect(report).toMatchObject({ rejected: [], benchmarks_left_out: ['skills/shop/benchmark.yaml'] });
  expect(readdirSync(inWorkspace('.'), { recursive: true }).sort()).toEqual([
    'odd',
    'odd/SKILL.md',
    'shop',
    'shop/SKILL.md',
    'shop/docs',
    'shop/docs/terms.md',
    'shop/run.sh',
  ]);
  expect(lstatSync(inWorkspace('shop/docs')).isDirectory()).toBe(true);
  expect(statSync(inWorkspace('shop/run.sh')).mode & 0o100).toBeTruthy();
  expect((await getSkill(LOCAL_ACTOR, 'shop', team)).versions[0].source).toContain(report.commit.slice(0, 7));
});

it('refuses each skill with a link that escapes, and installs the others', async () => {
  const outside = tempFolder({ 'secret.md': skillText('secret') });
  const repository = gitRepository({
    'absolute/SKILL.md': skillText('absolute'),
    'absolute/notes.md': { link: join(outside, 'secret.md') },
    'chain/SKILL.md': skillText('chain'),
    'chain/a': { link: '../hop' },
    hop: { link: outside },
    'circle/SKILL.md': skillText('circle'),
    'circle/self': { link: '.' },
    'main/SKILL.md': { link: join(outside, 'secret.md') },
    'up/SKILL.md': skillText('up'),
    'up/parent': { link: '../..' },
    'fine/SKILL.md': skillText('fine'),
  });
  const { rejected } = await install(repository.folder);
  expect(rejected.map(({ file }) => file)).toEqual(['absolute', 'chain', 'circle', 'main', 'up']);
  expect(rejected[0].reason).toContain('absolute/notes.md is a link that leads outside');
  expect(readdirSync(inWorkspace('.'))).toEqual(['fine']);
});

it("runs no hook, filter or submodule, even where the user's settings would", async () => {
  const marker = join(tempFolder(), 'ran');
  const repository = gitRepository({ 'SKILL.md': skillText('shop'), '.gitattributes': '* filter=mark' });
  repository.git('update-index', '--add', '--cacheinfo', `160000,${repository.git('rev-parse', 'HEAD')},vendor`);
  repository.git('commit', '--quiet', '--message', 'Add a submodule');
  const hooks = tempFolder();
  for (const hook of ['post-checkout', 'reference-transaction']) {
    for (const folder of [hooks, join(repository.folder, '.git/hooks')])
      writeFileSync(join(folder, hook), `#!/bin/sh\ntouch ${marker}`, { mode: 0o755 });
  }
  const settings = `[filter "mark"]\nsmudge = touch ${marker}\n[core]\nhooksPath = ${hooks}\n[protocol]\nallow = always\n[url "ext::touch ${marker} "]\ninsteadOf = file:///rewritten`;
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(tempFolder({ config: settings }), 'config'));

  await install(repository.folder);
  await expect(install('file:///rewritten')).rejects.toThrow('not allowed');
  expect(readdirSync(inWorkspace('shop'))).toEqual(['SKILL.md']);
  expect(existsSync(marker)).toBe(false);
});

it("replaces the user's files only when told to, and keeps a copy", async () => {
  const repository = gitRepository({ 'shop/SKILL.md': skillText('shop'), 'other/SKILL.md': skillText('other') });
  const options = { agent: 'claude', skill: ['shop'] };
  const file = join(homedir(), '.claude/skills/shop/SKILL.md');
  await install(repository.folder, options);
  expect(await install(repository.folder, options)).toMatchObject({ skills: [{ version: 1 }], rejected: [] });

  const edited = skillText('shop', 'My own way.');
  writeFileSync(file, edited);
  expect((await install(repository.folder, options)).rejected[0].reason).toContain('--force');
  expect(readFileSync(file, 'utf8')).toBe(edited);
  const { replaced } = await install(repository.folder, { ...options, force: true });
  expect(readFileSync(join(replaced[0].backup, 'SKILL.md'), 'utf8')).toBe(edited);
  expect(readFileSync(file, 'utf8')).toBe(skillText('shop'));
  expect((await getSkill(LOCAL_ACTOR, 'shop', team)).versions).toHaveLength(2);
});

it('takes a ref, and says what it did not install', async () => {
  const repository = gitRepository({ 'a/SKILL.md': skillText('twin'), 'b/SKILL.md': skillText('twin', 'Other.') });
  repository.git('tag', 'v1');
  repository.commit({ 'a/SKILL.md': skillText('later') });
  const { rejected } = await install(repository.folder, { ref: 'v1', skill: ['twin', 'later'] });
  expect(rejected.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('--skill b'),
    expect.stringContaining('no skill "later"'),
  ]);
});

it('reads addresses, and refuses what git would take for an option or a program', () => {
  for (const url of [
    'ext::sh -c x',
    'fd::3',
    '--upload-pack=x',
    'ssh://-oProxyCommand=x/a',
    'git@-oX:a',
    'odd://host/a',
    '',
  ]) {
    expect(() => parseGitSource(url), url).toThrow('Give an https');
  }
  expect(() => parseGitSource('.', '--exec=x')).toThrow('not the name of a branch');
  expect(parseGitSource('git@example.com:team/shop.git')).toMatchObject({ local: false, name: 'shop' });
  expect(parseGitSource('https://github.com/a/b/blob/main/skills/c/SKILL.md')).toMatchObject({
    url: 'https://github.com/a/b',
    ref: 'main',
    folder: 'skills/c',
  });
});
