import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { listDrafts } from '@/services/drafts/get-draft';
import { followsSkill, questions, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { SILENCE } from '@/testing/mock-provider';
import { runCli, startCli } from '@/testing/run-cli';
import { calling } from '@/testing/scripted-reply';

const database = useTestDatabase();
const workspace = useBenchmarkWorkspace();
process.env.SKILLGAUGE_LOCK_SECONDS = '2';

it('goes on after kill -9, and pays again only for the call that was under way', async () => {
  const { provider, folder } = workspace;
  const options = { cwd: folder, env: { DATABASE_URL: database.url, SKILLGAUGE_LOCK_SECONDS: '2' } };
  const tests = { tasks: questions(1), requests: [{ text: 'Guide me', should_load: true }] };
  provider.script = (asked) => {
    if (asked.prompt.includes('<untrusted_skill>')) return calling('write_tests', tests);
    return asked.system.includes('guide') ? followsSkill(asked) : SILENCE;
  };
  const victim = startCli(['draft', './guide', '--model', 'mock/small'], options);
  onTestFinished(() => victim.stop('SIGKILL'));
  // The answer, two calls for the task, one for the request, and the first without the skill.
  await expect.poll(() => provider.asked.length).toBe(5);
  await victim.stop('SIGKILL');
  expect(readdirSync(join(folder, 'guide'))).toEqual(['SKILL.md']);
  await expect.poll(() => listDrafts(LOCAL_ACTOR, {}), { interval: 250 }).toMatchObject([{ status: 'interrupted' }]);

  provider.script = followsSkill;
  const { code, stdout } = await runCli(['draft', 'guide', '--model', 'mock/small'], options);
  expect([code, provider.asked.length]).toEqual([0, 6]);
  expect(stdout).toContain('Kept 1 task and 1 request. It cost $0.05');
  expect(stdout).toContain('skillgauge run guide/benchmark.yaml');
});
