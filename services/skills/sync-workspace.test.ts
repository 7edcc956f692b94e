import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { useTestDatabase } from '@/testing/database';
import { skillText } from '@/testing/git-repository';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { addSkills } from './add-skills';
import { listSkills } from './list-skills';
import { syncWorkspace } from './sync-workspace';
import { watchWorkspace } from './watch-workspace';

useTestDatabase();
afterEach(() => vi.unstubAllEnvs());

function useWorkspace(files) {
  const folder = tempFolder(files);
  vi.stubEnv('SKILLGAUGE_WORKSPACE', folder);
  return { folder, write: (path, text) => writeFileSync(join(folder, path), text) };
}
const stored = async (prefix) =>
  (await listSkills(LOCAL_ACTOR))
    .filter(({ name }) => name.startsWith(prefix))
    .map(({ name, version }) => `${name} v${version}`);
const synced = (prefix, options) => syncWorkspace(LOCAL_ACTOR, options).then(() => stored(prefix));

it('finds skills, keeps namesakes apart, and passes over copies and packages', async () => {
  useWorkspace({
    'en/shop/SKILL.md': skillText('shop'),
    'fr/shop/SKILL.md': skillText('shop', 'Vendez.'),
    'fr/shop/sample/SKILL.md': skillText('shop-nested'),
    '.claude/skills/shop/SKILL.md': skillText('shop'),
    '.agents/skills/shop-help/SKILL.md': skillText('shop-help'),
    'node_modules/a/SKILL.md': skillText('shop-package'),
    'empty/SKILL.md': '',
  });
  expect((await syncWorkspace(LOCAL_ACTOR)).notices).toEqual([
    expect.stringContaining('is empty'),
    expect.stringContaining('kept as "shop-fr"'),
  ]);
  expect(await synced('shop')).toEqual(['shop v1', 'shop-fr v1', 'shop-help v1']);
  expect((await syncWorkspace(teamActor())).notices).toEqual([]);
});

it('makes versions of edits, but not of a save that is fresh or half typed', async () => {
  const { folder, write } = useWorkspace({ 'desk/SKILL.md': skillText('desk') });
  expect(await synced('desk')).toEqual(['desk v1']);
  write('desk/SKILL.md', '---\nname: desk\ndescr');
  expect(await synced('desk')).toEqual(['desk v1']);
  write('desk/SKILL.md', skillText('desk', 'Done.'));
  expect(await synced('desk', { quietMs: 600_000 })).toEqual(['desk v1']);
  expect(await synced('desk')).toEqual(['desk v2']);
  write('desk/notes.md', 'Notes');
  expect(await synced('desk')).toEqual(['desk v3']);
  write('desk/SKILL.md', skillText('desk-renamed'));
  expect(await synced('desk')).toEqual(['desk v3', 'desk-renamed v1']);
  rmSync(join(folder, 'desk'), { recursive: true });
  expect(await synced('desk')).toEqual(['desk v3', 'desk-renamed v1']);
});

it('leaves a skill with the team and the name that it was added under, and watches it', async () => {
  const { folder, write } = useWorkspace({ 'till/SKILL.md': skillText('till') });
  await addSkills(teamActor(), [folder], { name: 'till-alias' });
  const errors = [];
  const stop = watchWorkspace(LOCAL_ACTOR, (error) => errors.push(error), 60);
  write('till/SKILL.md', skillText('till', 'Changed.'));
  await expect.poll(() => stored('till'), { timeout: 20_000 }).toEqual(['till-alias v2']);
  await stop();
  expect(errors).toEqual([]);
});
