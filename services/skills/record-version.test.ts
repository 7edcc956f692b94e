import { join } from 'node:path';
import { expect, it } from 'vitest';
import { workspaceRoot } from '@/adapters/env';
import { skillOf } from '@/testing/benchmark-tools';
import { useTestDatabase } from '@/testing/database';
import { teamActor } from '@/testing/stored-captures';
import { getSkill } from './get-skill';
import { findSkillVersion, getSkillVersion } from './get-version';
import { listSkills } from './list-skills';
import { recordSkillVersion } from './record-version';

useTestDatabase();

const path = join(workspaceRoot(), 'skills/shop/SKILL.md');
const shop = (text) =>
  skillOf({ 'SKILL.md': `# shop\n${text}`, 'logo.png': Buffer.from([0, 255]), 'copy.png': Buffer.from([0, 255]) });
const record = async (actor, text, options = { path }) =>
  (await recordSkillVersion(actor, shop(text), options)).version;

it('numbers content in order of arrival, and follows the disk back to an old version', async () => {
  const actor = teamActor();
  expect([await record(actor, 'One.'), await record(actor, 'Two.'), await record(actor, 'One.')]).toEqual([1, 2, 1]);
  expect(await listSkills(actor)).toMatchObject([
    { name: 'shop', description: 'One.', version: 1, path: 'skills/shop/SKILL.md' },
  ]);
  expect((await getSkill(actor, 'shop')).versions.map(({ version }) => version)).toEqual([2, 1]);
});

it('gives back every byte', async () => {
  const actor = teamActor();
  const stored = await recordSkillVersion(actor, shop('One.\r\n'));
  expect(await getSkillVersion(actor, stored.id)).toEqual(stored);
  expect(await findSkillVersion(actor, { name: 'shop' })).toEqual(stored);
  await expect(findSkillVersion(actor, { name: 'shop', version: 4 })).rejects.toThrow('has no v4. It has only v1');
});

it('does not move the current version when another is only pinned', async () => {
  const actor = teamActor();
  await record(actor, 'On disk.');
  expect(await record(actor, 'From git.', {})).toBe(2);
  expect(await getSkill(actor, 'shop')).toMatchObject({ version: 1, path: 'skills/shop/SKILL.md' });
});

it('numbers a candidate only once it is recorded for real', async () => {
  const actor = teamActor();
  await record(actor, 'One.');
  const candidate = await recordSkillVersion(actor, shop('Candidate.'), { candidate: true });
  expect(candidate.version).toBeNull();
  expect(await record(actor, 'Two.')).toBe(2);
  expect((await getSkill(actor, 'shop')).versions).toHaveLength(2);
  expect(await recordSkillVersion(actor, candidate, { current: true })).toMatchObject({ id: candidate.id, version: 3 });
  expect(await getSkill(actor, 'shop')).toMatchObject({ version: 3, path: 'skills/shop/SKILL.md' });
});

it('leaves no gap and no double when versions arrive at once', async () => {
  const actor = teamActor();
  const versions = await Promise.all(Array.from({ length: 16 }, (_, index) => record(actor, `Text ${index % 8}.`)));
  expect(versions.slice(0, 8)).toEqual(versions.slice(8));
  expect(versions.slice(0, 8).toSorted()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
});

it('keeps teams apart', async () => {
  const [ours, theirs] = [teamActor(), teamActor()];
  const { id } = await recordSkillVersion(ours, shop('Ours.'));
  expect(await record(theirs, 'Theirs.')).toBe(1);
  expect(await listSkills(theirs)).toMatchObject([{ description: 'Theirs.' }]);
  await expect(getSkillVersion(theirs, id)).rejects.toMatchObject({ code: 'not_found' });
  await expect(getSkillVersion(theirs, 'not-an-id')).rejects.toMatchObject({ code: 'not_found' });
  await expect(getSkill(theirs, 'shop', ours.team)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(record(teamActor('viewer', ours.team), 'No.')).rejects.toMatchObject({ code: 'forbidden' });
});
