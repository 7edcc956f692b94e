import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { snapshotOf } from '@/core/skills/snapshot';
import { pg } from '@/db/client';
import { useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { addSkills } from './add-skills';
import { getSkill } from './get-skill';
import { recordSkillVersion } from './record-version';
import { restoreVersion } from './restore-version';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const at = (name = '') => join(ws.folder, 'guide', name);
const read = (name) => readFileSync(at(name), 'utf8');
const restore = (version) => restoreVersion(ws.actor, { name: 'guide', version });
let first: string;

beforeEach(async () => {
  // The teams of earlier tests would rely on a skill at the same path.
  await pg()`update skills set path = null`;
  writeFileSync(at('run.sh'), 'echo one\n', { mode: 0o755 });
  first = read('SKILL.md');
  await addSkills(ws.actor, [at()]);
  ws.writeSkill('Be long.');
  await addSkills(ws.actor, [at()]);
});

it.each([
  ['SKILL.md is deleted', () => rmSync(at('SKILL.md'))],
  ['SKILL.md is emptied', () => writeFileSync(at('SKILL.md'), '')],
  ['SKILL.md is blank', () => writeFileSync(at('SKILL.md'), ' \r\n')],
  ['the folder is deleted', () => rmSync(at(), { recursive: true })],
])('writes the version when %s', async (_what, damage) => {
  damage();
  expect((await restore(1)).written_path).toMatch(/guide.SKILL\.md$/);
  expect([read('SKILL.md'), statSync(at('run.sh')).mode & 0o100]).toEqual([first, 0o100]);
  const { version, versions } = await getSkill(ws.actor, 'guide');
  expect([version, versions.length]).toEqual([1, 2]);
});

it('first records an edit to a file beside the deleted SKILL.md', async () => {
  writeFileSync(at('run.sh'), 'echo edited\n');
  rmSync(at('SKILL.md'));
  await restore(1);
  expect(read('run.sh')).toBe('echo one\n');
  await restore(3);
  expect(read('run.sh')).toBe('echo edited\n');
});

it('still writes no script that this disk has never had', async () => {
  const files = Object.entries({ 'SKILL.md': first, 'run.sh': 'echo sent\n' });
  await recordSkillVersion(ws.actor, snapshotOf(files.map(([path, text]) => ({ path, content: Buffer.from(text) }))));
  rmSync(at(), { recursive: true });
  await expect(restore(3)).rejects.toThrow("never was on this machine's disk");
});
