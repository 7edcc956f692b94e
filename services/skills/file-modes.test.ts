import { chmodSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { readSkillFolder } from '@/adapters/files/skill-folder';
import { hashWithoutModes, snapshotOf } from '@/core/skills/snapshot';
import { getRun } from '@/services/runs/get-run';
import { questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { getSkill } from './get-skill';
import { getSkillVersion } from './get-version';
import { recordSkillVersion } from './record-version';
import { restoreVersion } from './restore-version';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const script = () => join(ws.folder, 'guide/run.sh');
const isExecutableIn = async ({ skills }) =>
  (await getSkillVersion(ws.actor, skills[0].version_id)).files[1].executable;

beforeEach(() => {
  writeFileSync(script(), '#!/bin/sh\n', { mode: 0o750 });
  ws.write({ skills: SKILLS, prompts: questions(1) });
});

it('pins each side of a comparison with its own modes, and restores them', async () => {
  ws.commit();
  chmodSync(script(), 0o640);
  const run = await ws.run({ against: 'main' });
  const baseline = await getRun(ws.actor, run.baseline_id);
  expect([await isExecutableIn(baseline), await isExecutableIn(run)]).toEqual([true, false]);

  await restoreVersion(ws.actor, { name: 'guide', version: 1 });
  expect(statSync(script()).mode & 0o777).toBe(0o750);
  await restoreVersion(ws.actor, { name: 'guide', version: 2 });
  expect(statSync(script()).mode & 0o777).toBe(0o640);
});

it('keeps the number and hash of a version that was stored without modes, until a chmod', async () => {
  const { files } = await readSkillFolder(join(ws.folder, 'guide'));
  await recordSkillVersion(ws.actor, snapshotOf(files.map(({ path, content }) => ({ path, content }))));
  const first = await ws.run();
  expect([first.skills[0].version, await isExecutableIn(first)]).toEqual([1, true]);
  expect(await getSkill(ws.actor, 'guide')).toMatchObject({ version: 1, hash: hashWithoutModes(files) });

  chmodSync(script(), 0o640);
  const second = await ws.run();
  expect([second.skills[0].version, await isExecutableIn(second)]).toEqual([2, false]);
  chmodSync(script(), 0o750);
  expect((await ws.run()).skills[0].version).toBe(1);
});
