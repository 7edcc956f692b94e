import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { getLoop } from '@/services/loops/get-loop';
import { useTestDatabase } from '@/testing/database';
import { type RunningCli, runCli, startCli } from '@/testing/run-cli';
import { openTiny, TINY_FIX, TINY_SKILL } from '@/testing/tiny-benchmark';
import { edits, useWorkshop } from '@/testing/workshop';

const database = useTestDatabase();
const workshop = useWorkshop();

const LOOP = ['loop', 'benchmark.yaml', '--json'];

/** Its first edit is useless and its second is the fix. */
function openTwoRounds() {
  Object.assign(workshop, { agent_requests: [], proposer_requests: [] });
  const place = openTiny(workshop, { concurrency: 1 });
  workshop.proposer = () => (workshop.proposer_requests.length === 1 ? edits(['', 'Be brief.']) : TINY_FIX);
  return {
    ...place,
    options: { cwd: place.root, env: { ...place.env, DATABASE_URL: database.url, SKILLGAUGE_LOCK_SECONDS: '3' } },
  };
}

/** Kills a process as the second round's candidate starts on its second prompt. */
function killInSecondRound(victim: RunningCli): void {
  const { agent } = workshop;
  let calls = 0;
  workshop.agent = (request) => {
    if (workshop.proposer_requests.length === 2 && ++calls === 3) victim.child.kill('SIGKILL');
    return agent?.(request) ?? 500;
  };
}

test('kill -9 of the command, or of a worker, costs the one call that was in flight', {
  timeout: 240_000,
}, async () => {
  const plain = openTwoRounds();
  const whole = await runCli(LOOP, plain.options);
  const outcome = { stop_reason: 'target', rounds: 2, spent_usd: expect.closeTo(whole.json().spent_usd, 9) };
  expect([whole.code, whole.json()]).toMatchObject([
    0,
    { ...outcome, proposal: { status: 'pending', skill: 'greeter' } },
  ]);
  expect(plain.read()).toBe(TINY_SKILL);
  const expected = [workshop.agent_requests.length + 1, 2];
  const calls = () => [workshop.agent_requests.length, workshop.proposer_requests.length];

  const here = openTwoRounds();
  const command = startCli(LOOP, here.options);
  killInSecondRound(command);
  await command.ended;
  const resumed = await runCli(LOOP, here.options);
  expect(resumed.stderr).toContain('Resuming the loop');
  expect(resumed.json()).toMatchObject({ ...outcome, spent_usd: expect.closeTo(whole.json().spent_usd, 3) });
  expect(calls()).toEqual(expected);

  const queued = openTwoRounds();
  const { id } = (await runCli([...LOOP, '--queue'], queued.options)).json();
  const first = startCli(['worker'], queued.options);
  killInSecondRound(first);
  await first.ended;
  const second = startCli(['worker'], queued.options);
  try {
    await expect
      .poll(() => getLoop(LOCAL_ACTOR, id), { timeout: 90_000 })
      .toMatchObject({ status: 'finished', stop_reason: 'target' });
  } finally {
    await second.stop();
  }
  expect(calls()).toEqual(expected);
});

test('a model with no price is held to a budget in tokens', async () => {
  const { root, options } = openTwoRounds();
  const settings = join(root, 'skillgauge.yaml');
  writeFileSync(settings, readFileSync(settings, 'utf8').replace(/^prices:[\s\S]*/m, ''));
  const result = (await runCli([...LOOP, '--budget-tokens', '3000'], options)).json();
  expect(result).toMatchObject({ stop_reason: 'budget', spent_usd: null, proposal: null });
  expect(result.spent_tokens).toBeGreaterThanOrEqual(3000);
  expect(result.spent_tokens).toBeLessThan(6000);
});

test('a target that is no score is refused', async () => {
  const { code, stderr } = await runCli([...LOOP, '--target', '120'], openTwoRounds().options);
  expect([code, stderr]).toEqual([2, expect.stringContaining('from 0 to 100')]);
});
