import { afterEach, expect, test } from 'vitest';
import { pg } from '@/db/client';
import { getCosts } from '@/services/costs/get-costs';
import { cancelRun } from '@/services/runs/cancel-run';
import { getRun } from '@/services/runs/get-run';
import { planRuns } from '@/services/runs/plan-runs';
import { reopenRuns } from '@/services/runs/resume-run';
import { getRunBacklog } from '@/services/runs/run-backlog';
import { getRunProgress } from '@/services/runs/run-progress';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { gateModel, sharesOf } from '@/testing/gated-model';
import { SILENCE } from '@/testing/mock-provider';
import { createRunTaker, type RunTaker } from './take-runs';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const takers: RunTaker[] = [];
afterEach(async () => {
  await Promise.all(takers.splice(0).map((taker) => taker.close(0)));
  await pg()`update runs set status = 'cancelled' where status = 'queued'`;
});

async function startTaker(turnMs?: number) {
  const taker = createRunTaker(turnMs);
  takers.push(taker);
  await taker.start();
  return taker;
}

async function queue(benchmark: object) {
  ws.write(benchmark);
  return (await planRuns(ws.actor, { file: ws.file, for_workers: true })).main.id;
}

const progress = async (id: string) => (await getRunProgress(ws.actor, [id]))[0];
const run = (id: string) => expect.poll(() => getRun(ws.actor, id));

/** A run that two workers are on, with its first calls waiting. */
async function sharedRun(benchmark: object) {
  const gate = gateModel(ws.provider);
  const id = await queue(benchmark);
  await startTaker();
  await expect.poll(() => gate.waiting.length).toBeGreaterThan(0);
  await startTaker();
  await expect.poll(() => progress(id)).toMatchObject({ workers: 2 });
  return { id, gate };
}

test("a worker joins in mid-run, within the run's concurrency, and each trial runs once", async () => {
  const { id, gate } = await sharedRun({ prompts: questions(20), trials: 2 });
  expect(await getRunBacklog()).toMatchObject({ workers: 2, oldest_queued_at: null, trials_waiting: 40 });
  await expect.poll(() => sharesOf(id)).toEqual([4, 0]);
  gate.answer();
  await expect.poll(() => sharesOf(id)).toEqual([2, 2]);
  await expect.poll(() => gate.waiting.length).toBe(4);
  gate.open();
  await run(id).toMatchObject({ status: 'complete', trials: 40, cost_usd: 0.4, spent_usd: 0.4 });
  expect([gate.peak, ws.provider.asked.length]).toEqual([4, 40]);
});

test('a cancel stops every worker, and a resume finishes the run', async () => {
  const { id, gate } = await sharedRun({ prompts: questions(12) });
  await cancelRun(ws.actor, id);
  await run(id).toMatchObject({ status: 'cancelled', trials: 0 });
  gate.open();
  await reopenRuns(ws.actor, id, { for_workers: true });
  await run(id).toMatchObject({ status: 'complete', trials: 12, spent_usd: 0.12 });
});

test('one cap holds for all the workers', async () => {
  const { id, gate } = await sharedRun({ prompts: questions(60), max_cost_usd: 0.4 });
  gate.open();
  await run(id).toMatchObject({ status: 'incomplete', stop_reason: 'budget', trials: 40, spent_usd: 0.4 });
  expect(ws.provider.asked).toHaveLength(40);
});

test('one cap holds for all the workers on a model with no price', async () => {
  const { id, gate } = await sharedRun({ model: 'mock/nameless', prompts: questions(60), max_cost_usd: 0.1 });
  gate.open();
  await run(id).toMatchObject({ stop_reason: 'budget', trials: 40, spent_usd: null, unpriced_tokens: 40_000 });
  expect(ws.provider.asked).toHaveLength(40);
});

test('one worker alone compares a shared run and confirms its flips', async () => {
  ws.provider.script = followsSkill;
  const benchmark = { skills: SKILLS, prompts: questions(8) };
  ws.write(benchmark);
  await ws.run();
  ws.writeSkill('Botch Question 8.');
  const { id, gate } = await sharedRun(benchmark);
  gate.open();
  ws.provider.script = followsSkill;
  await run(id).toMatchObject({ status: 'complete', verdict: 'regressed' });
  await expect.poll(() => progress(id)).toMatchObject({ comparing: false, workers: 0 });
  const [{ fresh }] = await pg()`select fresh from comparisons where candidate_id = ${id}`;
  const [{ count }] = await pg()`
    select count(*)::int from trials join runs on id = run_id where team = ${ws.actor.team} and purpose = 'confirmation'`;
  expect(count).toBe(fresh.length);
});

test('what a refused worker failed at is done by another', async () => {
  ws.provider.script = () => (ws.provider.asked.length === 2 ? { status: 401 } : 'Fine.');
  await Promise.all([startTaker(), startTaker()]);
  const id = await queue({ prompts: questions(4), concurrency: 1 });
  await run(id).toMatchObject({ status: 'complete', trials: 4, passed: true, stop_reason: null });
});

test('a run that no worker can serve ends with the reason', async () => {
  await Promise.all([startTaker(), startTaker()]);
  const id = await queue({ prompts: questions(4), model: 'gpt-5-mini' });
  await run(id).toMatchObject({ status: 'incomplete', stop_message: expect.stringContaining('OPENAI_API_KEY') });
});

test('a small run does not wait for large ones', async () => {
  ws.provider.script = ({ model }) => (model === 'large' ? SILENCE : 'Fine.');
  for (let count = 0; count < 4; count++) await queue({ prompts: questions(50), model: 'mock/large' });
  await startTaker(100);
  await expect.poll(() => ws.provider.asked).toHaveLength(16);
  await run(await queue({ prompts: questions(2) })).toMatchObject({ status: 'complete' });
});

test('a worker that stops finishes the trials under way, and starts no more', async () => {
  const gate = gateModel(ws.provider);
  const id = await queue({ prompts: questions(10) });
  const taker = await startTaker();
  await expect.poll(() => gate.waiting).toHaveLength(4);
  const closed = taker.close(60_000);
  gate.open();
  await closed;
  expect(await getRun(ws.actor, id)).toMatchObject({ status: 'queued', trials: 4 });
  expect(await getRunBacklog()).toMatchObject({
    workers: 0,
    oldest_queued_at: expect.any(Date),
    last_progress_at: expect.any(Date),
  });
});

test('a trial that outlasts the grace time at its judge is handed back, not errored', async () => {
  ws.provider.script = ({ system }) => (system.includes('You grade') ? SILENCE : 'Fine.');
  const id = await queue({ prompts: [{ text: 'Hi', asserts: [{ type: 'rubric', value: 'Is polite' }] }] });
  const taker = await startTaker();
  await expect.poll(() => ws.provider.asked).toHaveLength(2);
  await taker.close(10);
  expect(await progress(id)).toMatchObject({ status: 'queued', trials: 0, trials_errored: 0 });
  expect((await getCosts(ws.actor, {})).total.cost_usd).toBe(0.01);
});
