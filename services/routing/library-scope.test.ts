import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addSkills } from '@/services/skills/add-skills';
import { getSkill } from '@/services/skills/get-skill';
import { listSkills } from '@/services/skills/list-skills';
import { setSkillRemoved } from '@/services/skills/remove-skill';
import { syncWorkspace, WORKSPACE } from '@/services/skills/sync-workspace';
import { useTestDatabase } from '@/testing/database';
import { routingWorkspace, skillFile } from '@/testing/routing-workspace';
import { teamActor } from '@/testing/stored-captures';
import { libraryScope } from './library-scope';

useTestDatabase();

const team = WORKSPACE.team;
const folder = routingWorkspace('http://127.0.0.1:9', {
  skills: [{ path: 'weather', name: 'almanac', examples: ['Do I need an umbrella?'] }],
  prompts: [{ text: 'What is the forecast for Oslo?', route: 'almanac' }],
});
const write = (path: string, name: string, description: string) =>
  writeFileSync(join(folder, path, 'SKILL.md'), skillFile(name, description));
const setRemoved = (name: string, removed = true) => setSkillRemoved(WORKSPACE, { name, removed });

async function names() {
  process.env.SKILLGAUGE_WORKSPACE = folder;
  await syncWorkspace(WORKSPACE);
  const [{ candidates }, listed] = await Promise.all([libraryScope(WORKSPACE, team), listSkills(WORKSPACE)]);
  return { routed: candidates.map(({ name }) => name).sort(), listed: listed.map(({ name }) => name) };
}

test('a skill that a benchmark renames is routed to once, by its own name', async () => {
  await names();
  await addSkills(WORKSPACE, [join(folder, 'weather')], { name: 'almanac' });
  expect((await names()).routed).toEqual(['billing', 'support', 'weather']);
  expect(await libraryScope(WORKSPACE, team)).toMatchObject({
    candidates: expect.arrayContaining([
      expect.objectContaining({ name: 'weather', examples: ['Do I need an umbrella?'] }),
    ]),
    probes: [{ expected: 'weather' }],
  });
});

test('deleted and renamed skills are not routed to', async () => {
  rmSync(join(folder, 'billing/SKILL.md'));
  write('support', 'help', 'Look up a customer account.');
  expect(await names()).toEqual({
    routed: ['help', 'weather'],
    listed: ['almanac', 'billing', 'help', 'support', 'weather'],
  });
});

test('a removed skill keeps its versions, and stays out though its file is there and changes', async () => {
  await expect(setSkillRemoved(teamActor('viewer', team), { name: 'help', removed: true })).rejects.toMatchObject({
    code: 'forbidden',
  });
  await expect(setRemoved('nothing')).rejects.toMatchObject({ code: 'not_found' });
  for (const name of ['almanac', 'billing', 'help', 'support']) await setRemoved(name);
  write('support', 'help', 'Answers tickets.');
  expect(await names()).toEqual({ routed: ['weather'], listed: ['weather'] });
  expect(await getSkill(WORKSPACE, 'billing')).toMatchObject({ removed: true, versions: [{ version: 1 }] });
});

test('it comes back when asked, or when its deleted file does', async () => {
  await setRemoved('help', false);
  write('billing', 'billing', 'Reads invoices.');
  expect((await names()).routed).toEqual(['billing', 'help', 'weather']);
  expect(await getSkill(WORKSPACE, 'billing')).toMatchObject({ removed: false, version: 2 });
});
