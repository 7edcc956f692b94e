import { afterEach, expect, test } from 'vitest';
import { pg } from '@/db/client';
import { getCosts } from '@/services/costs/get-costs';
import { getRun } from '@/services/runs/get-run';
import { planRuns } from '@/services/runs/plan-runs';
import { dispatchGroup } from '@/services/runs/ready-runs';
import { questions, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { gateModel } from '@/testing/gated-model';
import { startWorker } from './start-worker';

useTestDatabase();
const ws = useBenchmarkWorkspace();
process.env.SKILLGAUGE_LOCK_SECONDS = '3';

const workers = [];
afterEach(() => Promise.all(workers.splice(0).map((worker) => worker.close(0))));

async function queueOnTwoWorkers(benchmark: object) {
  ws.write(benchmark);
  const group = await planRuns(ws.actor, { file: ws.file, for_workers: true });
  await dispatchGroup(group);
  workers.push(await startWorker(() => {}), await startWorker(() => {}));
  return () => expect.poll(() => getRun(ws.actor, group.main.id), { interval: 250, timeout: 50_000 });
}

/** Has the second call wait until the returned function is called. The first tells the meter what a call costs. */
function hangSecondCall() {
  let answer: (text: string) => void;
  const late = new Promise<string>((resolve) => {
    answer = resolve;
  });
  ws.provider.script = () => (ws.provider.asked.length === 2 ? late : 'Fine.');
  return () => answer('Fine.');
}

test('a trial that hangs in the first round of a capped run holds up no other', async () => {
  const answer = hangSecondCall();
  const run = await queueOnTwoWorkers({ prompts: questions(12), max_cost_usd: 5 });
  await run().toMatchObject({ status: 'running', trials: 11 });
  answer();
  await run().toMatchObject({ status: 'complete', trials: 12, spent_usd: 0.12 });
  expect(ws.provider.asked).toHaveLength(12);
});

test('the trials that pass a hung one keep to the cap', async () => {
  const answer = hangSecondCall();
  const run = await queueOnTwoWorkers({ prompts: questions(20), max_cost_usd: 0.095 });
  await run().toMatchObject({ trials: 9 });
  answer();
  await run().toMatchObject({ status: 'incomplete', stop_reason: 'budget', trials: 10, spent_usd: 0.1 });
});

test('a run outlives a wipe of the queue in Postgres, with each trial paid for and recorded once', async () => {
  const gate = gateModel(ws.provider);
  const run = await queueOnTwoWorkers({ prompts: questions(40) });
  await expect.poll(() => gate.waiting).toHaveLength(4);
  gate.answer();
  await expect.poll(() => gate.waiting).toHaveLength(4);

  expect(await pg()`select from queue.job where name in ('run', 'trials')`).toHaveLength(5);
  const tables = await pg()`select tablename from pg_tables where schemaname = 'queue' and tablename <> 'migration'`;
  const wipe = () => pg().unsafe(`truncate ${tables.map(({ tablename }) => `queue.${tablename}`)}`);
  // It can deadlock with a worker's query, and is then tried again.
  await expect.poll(wipe).toBeDefined();
  await pg()`delete from system_values where name = 'worker_heartbeat'`;
  gate.open();

  await run().toMatchObject({ status: 'complete', trials: 40, spent_usd: 0.4 });
  expect((await getCosts(ws.actor, {})).total).toMatchObject({ captures: 40, cost_usd: 0.4 });
  expect(ws.provider.asked).toHaveLength(40);
  await expect.poll(() => pg()`select from system_values where name = 'worker_heartbeat'`).toHaveLength(1);
});
