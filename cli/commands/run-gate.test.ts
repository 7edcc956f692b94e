import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { describeSandbox } from '@/testing/sandbox';

const database = useTestDatabase();
const ws = useBenchmarkWorkspace();
const run = (...args: string[]) =>
  runCli(['run', 'benchmark.yaml', '--team', ws.actor.team, ...args], {
    cwd: ws.folder,
    env: { DATABASE_URL: database.url },
  });

describeSandbox('a skill that breaks on the second agent', () => {
  it('fails the gate, by its thresholds and against a git ref', async () => {
    ws.provider.script = followsSkill;
    const reader = { command: ['sh', '-c', 'grep -q brief $SKILLS_DIR/*/SKILL.md && echo fine; true'] };
    ws.write({ agents: ['builtin', reader], baselines: ['no_skills'], skills: SKILLS, prompts: questions(1) });
    ws.commit();
    ws.writeSkill('Be short.');
    expect(await run()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/On sh -c .*(?<!no skills): The run is failing/),
    });
    const against = await run('--against', 'main', '--junit', 'junit.xml', '--markdown', 'report.md');
    expect(against.code).toBe(1);
    for (const file of ['junit.xml', 'report.md'])
      expect(readFileSync(join(ws.folder, file), 'utf8')).toMatch(/confirmed broken.*Decided by fresh trials/);
  });
});

it('fails a further model for a regression of its own, and not for being the weaker one', async () => {
  ws.provider.script = (asked) => {
    const isWeak = asked.model === 'weak';
    if (isWeak && (asked.prompt === 'Question 1' || asked.results[0]?.includes('short'))) return 'Botched.';
    return followsSkill(asked);
  };
  ws.write({ models: ['mock/weak'], skills: SKILLS, prompts: questions(2) });
  expect((await run('--name', 'before')).code).toBe(0);
  ws.writeSkill('Be short.');
  const { code, stdout } = await run('--against', 'before', '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    comparison: { verdict: 'unchanged' },
    siblings: [{ variant: 'mock/weak', comparison: { verdict: 'regressed' } }],
  });
  expect(code).toBe(1);
});
