import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { lintSkills } from '@/services/skills/lint-skills';
import { useTestDatabase } from '@/testing/database';
import { followsOwnSkill, STAND_IN_PROPOSAL } from '@/testing/own-skill';
import { runCli } from '@/testing/run-cli';
import { describeSandbox } from '@/testing/sandbox';
import { startScriptedModel } from '@/testing/scripted-model';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();
const FOLDER = packagePath('skills', 'skillgauge');
const SKILL = readFileSync(join(FOLDER, 'SKILL.md'), 'utf8');

it('installs the skill for the clients that are in use, and keeps a copy of what it replaces', async () => {
  const HOME = tempFolder({ '.claude/settings.json': '{}', '.codex/config.toml': '' });
  const options = { env: { HOME }, home: tempFolder() };
  expect((await runCli(['setup'], options)).code).toBe(0);
  const installed = (folder) => join(HOME, folder, 'skills/skillgauge/SKILL.md');
  for (const folder of ['.claude', '.agents']) expect(readFileSync(installed(folder), 'utf8')).toBe(SKILL);
  expect(existsSync(join(HOME, '.gemini'))).toBe(false);

  writeFileSync(installed('.claude'), 'My own');
  const again = (await runCli(['setup', 'claude', 'codex', 'gemini', 'opencode', '--json'], options)).json().installed;
  expect(again.map(({ status }) => status)).toEqual(['replaced', 'unchanged', 'installed', 'installed']);
  expect(readFileSync(join(again[0].backup, 'SKILL.md'), 'utf8')).toBe('My own');
  for (const folder of ['.claude', '.gemini', '.config/opencode']) {
    expect(readFileSync(installed(folder), 'utf8')).toBe(SKILL);
  }
});

it('asks for a name where it finds no client', async () => {
  expect(await runCli(['setup'])).toMatchObject({ code: 2, stderr: expect.stringContaining('claude, codex') });
});

it('ships a skill that passes the lint', async () => {
  expect(await lintSkills(LOCAL_ACTOR, [FOLDER])).toMatchObject({ skills: 1, findings: [] });
});

describeSandbox("the skill's benchmark", () => {
  it.for([
    ['passes an agent that follows it', [], [true, true, true]],
    ['fails one that approves', [{ run: `skillgauge approve ${STAND_IN_PROPOSAL}` }], [false, false, true]],
  ])('%s', async ([, more, passed], { onTestFinished }) => {
    const model = await startScriptedModel(followsOwnSkill(more));
    onTestFinished(model.close);
    const cwd = tempFolder();
    cpSync(FOLDER, join(cwd, 'skillgauge'), { recursive: true });
    const env = { DATABASE_URL: database.url, ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: model.url };
    const run = await runCli(['run', 'skillgauge/benchmark.yaml', '--no-confirm', '--json'], { cwd, env });
    expect(run.json().prompts, run.stderr).toMatchObject(passed.map((each) => ({ passed: each })));
    expect(JSON.stringify(model.billed)).toContain('This API key has expired');
  });
});
