import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { gitRepository, skillText } from '@/testing/git-repository';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { addSkills } from './add-skills';
import { diffSkillVersions } from './diff-versions';
import { getSkill } from './get-skill';
import { listSkills } from './list-skills';

useTestDatabase();

it('tells a second skill of one name from a revision and from a copy', async () => {
  const actor = teamActor();
  const folder = tempFolder({
    'en/shop/SKILL.md': skillText('shop', 'a\nb\nc\nd'),
    'copy/shop/SKILL.md': skillText('shop', 'a\nb\nc\nd'),
    'fr/shop/SKILL.md': skillText('shop', 'e\nf\ng\nh', 'Vend.'),
    'next/shop/SKILL.md': skillText('shop', 'a\nb\nc\nz', 'Sells.'),
  });
  const added = [];
  for (const part of ['en', 'copy', 'fr', 'fr', 'next'])
    added.push(...(await addSkills(actor, [join(folder, part)])).skills);
  expect(added.map(({ name, version }) => `${name} v${version}`)).toEqual([
    'shop v1',
    'shop v1',
    'shop-fr v1',
    'shop-fr v1',
    'shop v2',
  ]);
  expect(added[4].previous_path).toContain('en/shop');
});

it('imports a history through a move, a broken state and a revert, once', async () => {
  const actor = teamActor();
  const text = (last) => skillText('shop', `${'A line that stays.\n'.repeat(9)}${last}`);
  const repository = gitRepository({ 'old/SKILL.md': text('One') });
  repository.commit({ 'old/notes.md': 'Notes' }, 'Add notes');
  repository.git('mv', 'old', 'shop');
  repository.commit({ 'README.md': 'Unrelated' });
  repository.commit({ 'shop/SKILL.md': '' });
  repository.commit({ 'shop/SKILL.md': text('Two') }, 'Say two');
  repository.commit({ 'shop/SKILL.md': text('One') });
  for (const _ of [1, 2]) {
    expect((await addSkills(actor, [repository.folder], { history: true })).skills).toMatchObject([
      { version: 2, history: [1, 2, 3] },
    ]);
  }
  const { versions } = await getSkill(actor, 'shop');
  expect(versions.map(({ source, created_by }) => `${source.slice(8)} by ${created_by}`)).toEqual([
    'Say two by Test',
    'Add notes by Test',
    'First by Test',
  ]);
});

it('says so where there is no history', async () => {
  const { rejected } = await addSkills(teamActor(), [tempFolder({ 'SKILL.md': skillText('shop') })], { history: true });
  expect(rejected[0].reason).toContain('has no git history');
});

describeCorpus('real skills', () => {
  it('keeps all 61, however often they are added', async () => {
    const actor = teamActor();
    for (const _ of [1, 2]) await addSkills(actor, [corpusPath('skills')]);
    const skills = await listSkills(actor);
    expect(skills.map(({ version }) => version)).toEqual(Array(61).fill(1));
    expect(skills.map(({ name }) => name)).toEqual(expect.arrayContaining(['agent-eval', 'agent-eval-ecc-zh']));
  });

  it.each(['brainstorming', 'systematic-debugging', 'copywriting'])('imports %s as v1 to v5', async (name) => {
    const actor = teamActor();
    const state = (number) => ({
      [`${name}/SKILL.md`]: readFileSync(corpusPath('skills-history', name, `v${number}.md`)),
    });
    const repository = gitRepository(state(1));
    for (const number of [2, 3, 4, 5]) repository.commit(state(number));
    expect((await addSkills(actor, [repository.folder], { history: true })).skills).toMatchObject([
      { name, version: 5, history: [1, 2, 3, 4, 5] },
    ]);
    for (const to of [2, 3, 4, 5]) expect((await diffSkillVersions(actor, { name, to })).files).toHaveLength(1);
  });
});
