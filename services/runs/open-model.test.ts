import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pg } from '@/db/client';
import { questions, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { openModel } from './open-model';

const database = useTestDatabase();
const ws = useBenchmarkWorkspace();

const runElsewhere = () =>
  runCli(['run', ws.file, '--json'], { cwd: ws.folder, env: { DATABASE_URL: database.url, OPENAI_API_KEY: 'dummy' } });

// Times are checked from below alone, which a slow machine cannot break.
test("spaces the agent's and the judge's calls of several processes, for a built-in provider too", async () => {
  const openai = { base_url: ws.provider.url, requests_per_minute: 600 };
  writeFileSync(join(ws.folder, 'skillgauge.yaml'), JSON.stringify({ providers: { openai } }));
  ws.write({
    model: 'gpt-5-mini',
    trials: 4,
    prompts: [{ text: 'Hi', asserts: [{ type: 'rubric', value: 'Polite' }] }],
  });
  const times: number[] = [];
  ws.provider.script = ({ system }) => {
    times.push(Date.now());
    return system.includes('You grade') ? '{"passed": true}' : 'Fine.';
  };
  // Both commands are up and in line before the first turn comes.
  const [{ next_at }] =
    await pg()`insert into provider_limits values ('openai', now() + interval '2 s') returning next_at`;
  const results = await Promise.all([runElsewhere(), runElsewhere()]);
  expect([results.map(({ code }) => code), times.length]).toEqual([[0, 0], 16]);
  for (const [turn, time] of times.entries()) expect(time - next_at).toBeGreaterThan(turn * 100 - 10);
});

test('books no turn where no limit is set', async () => {
  ws.write({ prompts: questions(2) });
  await ws.run();
  expect(await pg()`select from provider_limits where provider = 'mock'`).toHaveLength(0);
});

test('a retry-after that another process got holds this one back', async () => {
  const times: number[] = [];
  ws.provider.script = () => (times.push(Date.now()) > 1 ? 'Fine.' : { status: 429, headers: { 'retry-after': '2' } });
  ws.write({ prompts: questions(1), max_retries: 0 });
  await runElsewhere();
  const model = openModel('mock/small', { timeout_seconds: 30, max_retries: 0 });
  const { failure } = await model.call({ system: null, turns: [{ role: 'user', text: 'Hi' }], tools: [] });
  expect(failure).toBeNull();
  expect((times[1] ?? 0) - (times[0] ?? 0)).toBeGreaterThanOrEqual(1990);
});
