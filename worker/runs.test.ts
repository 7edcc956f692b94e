import { afterEach, expect, test } from 'vitest';
import { pg } from '@/db/client';
import { getCosts } from '@/services/costs/get-costs';
import { cancelRun } from '@/services/runs/cancel-run';
import { getRun } from '@/services/runs/get-run';
import { planRuns } from '@/services/runs/plan-runs';
import { dispatchGroup } from '@/services/runs/ready-runs';
import { reopenRuns } from '@/services/runs/resume-run';
import { getRunBacklog } from '@/services/runs/run-backlog';
import { getRunProgress } from '@/services/runs/run-progress';
import { countJobs } from '@/services/tasks/queue/count-jobs';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { gateModel } from '@/testing/gated-model';
import { SILENCE } from '@/testing/mock-provider';
import { startWorker } from './start-worker';

useTestDatabase();
const ws = useBenchmarkWorkspace();
process.env.SKILLGAUGE_LOCK_SECONDS = '3';

const workers = [];
afterEach(async () => {
  await Promise.all(workers.splice(0).map((worker) => worker.close(0)));
  await pg()`update runs set status = 'cancelled', executor = null where status in ('queued', 'running')`;
});

async function addWorker() {
  const worker = await startWorker(() => {});
  workers.push(worker);
  return worker;
}

async function queue(benchmark: object) {
  ws.write(benchmark);
  const group = await planRuns(ws.actor, { file: ws.file, for_workers: true });
  await dispatchGroup(group);
  return group.main.id;
}

const progress = async (id: string) => (await getRunProgress(ws.actor, [id]))[0];
const run = (id: string) => expect.poll(() => getRun(ws.actor, id), { interval: 250, timeout: 50_000 });

/** A run with its first calls waiting, and a second worker that has come up since. */
async function sharedRun(benchmark: object) {
  const gate = gateModel(ws.provider);
  const id = await queue(benchmark);
  await addWorker();
  await expect.poll(() => gate.waiting.length).toBeGreaterThan(0);
  await addWorker();
  return { id, gate };
}

/** Lets the run go on, round by round, until both workers are on it. */
async function untilShared({ id, gate }) {
  const isShared = async () => {
    if (gate.waiting.length < 4) return false;
    return (await progress(id)).workers === 2 || gate.answer();
  };
  await expect.poll(isShared).toBe(true);
}

test("a worker joins in mid-run, within the run's concurrency, and each trial runs once", async () => {
  const { id, gate } = await sharedRun({ prompts: questions(40), trials: 2 });
  expect(await getRunBacklog()).toMatchObject({ workers: 2, oldest_queued_at: null, trials_waiting: 80 });
  await untilShared({ id, gate });
  gate.open();
  await run(id).toMatchObject({ status: 'complete', trials: 80, cost_usd: 0.8, spent_usd: 0.8 });
  expect([gate.peak, ws.provider.asked.length]).toEqual([4, 80]);
});

test('quick trials go in batches, at a concurrency above the number of jobs, and each runs once', async () => {
  const { id, gate } = await sharedRun({ prompts: questions(300), concurrency: 40 });
  await expect.poll(() => gate.waiting).toHaveLength(40);
  gate.open();
  await run(id).toMatchObject({ status: 'complete', trials: 300, spent_usd: 3 });
  expect([gate.peak, ws.provider.asked.length]).toEqual([40, 300]);
});

test('a trial that hangs holds up no other, and one that errors is tried once', async () => {
  ws.provider.script = ({ prompt }) => ({ 'Question 1': SILENCE, 'Question 2': { status: 500 } })[prompt] ?? 'Fine.';
  await addWorker();
  const id = await queue({ prompts: questions(12), max_retries: 0 });
  await expect.poll(() => progress(id)).toMatchObject({ trials: 11, trials_errored: 1 });
  expect(ws.provider.asked).toHaveLength(12);
});

test('a run with an errored trial ends incomplete, and a resume repeats that trial alone', async () => {
  ws.provider.script = ({ prompt }) => (prompt === 'Question 2' ? { status: 500 } : 'Fine.');
  await addWorker();
  const id = await queue({ prompts: questions(12), max_retries: 0, max_cost_usd: 5 });
  await run(id).toMatchObject({ status: 'incomplete', stop_message: expect.stringContaining('1 trial could not') });
  ws.provider.script = () => 'Fine.';
  await reopenRuns(ws.actor, id, { for_workers: true });
  await run(id).toMatchObject({ status: 'complete', trials: 12 });
  expect(ws.provider.asked).toHaveLength(13);
});

test('a batch that a job has lost is run after the others', async () => {
  const { id, gate } = await sharedRun({ prompts: questions(12) });
  await pg()`update runs set trials_taken = trials_taken + 3 where id = ${id}`;
  gate.open();
  await run(id).toMatchObject({ status: 'complete', trials: 12 });
  expect(ws.provider.asked).toHaveLength(12);
});

test('a cancel stops every worker, and a resume finishes the run', async () => {
  const { id, gate } = await sharedRun({ prompts: questions(80) });
  await untilShared({ id, gate });
  const { trials } = await progress(id);
  await cancelRun(ws.actor, id);
  await run(id).toMatchObject({ status: 'cancelled', trials });
  gate.open();
  await reopenRuns(ws.actor, id, { for_workers: true });
  await run(id).toMatchObject({ status: 'complete', trials: 80, spent_usd: 0.8 });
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

test.each(['is stopped', 'dies'])('the next worker confirms flips when the first %s at it', async (fate) => {
  ws.provider.script = followsSkill;
  const benchmark = { skills: SKILLS, prompts: questions(1) };
  ws.write(benchmark);
  await ws.run();
  ws.writeSkill('Botch Question 1.');
  ws.provider.script = (asked) => (ws.provider.asked.length === 5 ? SILENCE : followsSkill(asked));
  const id = await queue(benchmark);
  const first = await addWorker();
  await expect.poll(() => ws.provider.asked).toHaveLength(5);
  await first.close(0);
  if (fate === 'dies') {
    await pg()`update runs set status = 'complete', executor = gen_random_uuid(), heartbeat_at = now() - interval '1 minute' where id = ${id}`;
  }
  expect(await getRun(ws.actor, id)).toMatchObject({ status: 'queued', verdict: 'inconclusive' });
  await addWorker();
  await run(id).toMatchObject({ status: 'complete', trials: 1, verdict: 'regressed' });
});

test('what a refused worker failed at is done by another', async () => {
  ws.provider.script = () => (ws.provider.asked.length === 2 ? { status: 401 } : 'Fine.');
  await Promise.all([addWorker(), addWorker()]);
  const id = await queue({ prompts: questions(4), concurrency: 1 });
  await run(id).toMatchObject({ status: 'complete', trials: 4, passed: true, stop_reason: null });
});

test('a run that no worker can serve ends with the reason', async () => {
  await Promise.all([addWorker(), addWorker()]);
  const id = await queue({ prompts: questions(4), model: 'gpt-5-mini' });
  await run(id).toMatchObject({ status: 'incomplete', stop_message: expect.stringContaining('OPENAI_API_KEY') });
});

test('a small run does not wait for large ones', async () => {
  ws.provider.script = ({ model }) => (model === 'large' ? SILENCE : 'Fine.');
  for (let count = 0; count < 4; count++) await queue({ prompts: questions(50), model: 'mock/large' });
  await addWorker();
  await expect.poll(() => ws.provider.asked).toHaveLength(16);
  await run(await queue({ prompts: questions(2) })).toMatchObject({ status: 'complete' });
});

test('runs take turns on a worker that is full', async () => {
  const gate = gateModel(ws.provider);
  const large = await queue({ prompts: questions(200), concurrency: 32 });
  await addWorker();
  await expect.poll(() => gate.waiting).toHaveLength(32);
  const small = await queue({ prompts: questions(1), model: 'mock/other' });
  await expect.poll(async () => (await countJobs()).find(({ queue }) => queue === 'trials').waiting).toBe(1);
  gate.answer();
  await expect.poll(() => gate.waiting).toHaveLength(32);
  gate.answer();
  await run(small).toMatchObject({ status: 'complete' });
  expect(await progress(large)).toMatchObject({ status: 'running' });
});

test('a worker that stops finishes the trials under way, and starts no more', async () => {
  const gate = gateModel(ws.provider);
  const id = await queue({ prompts: questions(10) });
  const worker = await addWorker();
  await expect.poll(() => gate.waiting).toHaveLength(4);
  const closed = worker.close(60_000);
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
  const worker = await addWorker();
  await expect.poll(() => ws.provider.asked).toHaveLength(2);
  await worker.close(10);
  expect(await progress(id)).toMatchObject({ status: 'queued', trials: 0, trials_errored: 0 });
  expect((await getCosts(ws.actor, {})).total.cost_usd).toBe(0.01);
});
