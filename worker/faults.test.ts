import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { closeDatabase, openDatabase, pg } from '@/db/client';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { queueConfirmation } from '@/services/comparisons/queue-confirmation';
import { getCosts } from '@/services/costs/get-costs';
import { getLoop } from '@/services/loops/get-loop';
import { queueLoop } from '@/services/loops/queue-loop';
import { getProposal } from '@/services/proposals/get-proposal';
import { queueProposal } from '@/services/proposals/queue-proposal';
import { cancelRun } from '@/services/runs/cancel-run';
import { getRun } from '@/services/runs/get-run';
import { queueRun } from '@/services/runs/queue-run';
import { reopenRuns } from '@/services/runs/resume-run';
import { getRunProgress } from '@/services/runs/run-progress';
import { questions, SKILLS } from '@/testing/benchmark-workspace';
import { type GatedModel, gateModel } from '@/testing/gated-model';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { hasRedis, startRedis } from '@/testing/redis';
import { type RunningCli, startCli } from '@/testing/run-cli';
import { type StoppablePostgres, startStoppablePostgres } from '@/testing/stoppable-postgres';
import { tempFolder } from '@/testing/temp-folder';

const TRIALS = 100;
const LOCK_SECONDS = '3';

let postgres: StoppablePostgres;
let provider: MockProvider;
let workspace: string;
let redis: Awaited<ReturnType<typeof startRedis>> | undefined;
const workers = new Map<string, RunningCli>();

beforeAll(async () => {
  [postgres, provider] = await Promise.all([startStoppablePostgres(), startMockProvider()]);
  const mock = { base_url: provider.url, api_key_env: 'MOCK_KEY' };
  const prompts = [{ text: 'Hi', asserts: [{ type: 'response_contains', value: 'splendid' }] }];
  workspace = tempFolder({
    'guide/SKILL.md': '---\nname: guide\ndescription: How to answer.\n---\nBe brief.\n',
    'guided.yaml': JSON.stringify({ model: 'mock/small', skills: SKILLS, prompts }),
    'skillgauge.yaml': JSON.stringify({ providers: { mock }, prices: { small: { input: 10, output: 10 } } }),
  });
  Object.assign(process.env, {
    DATABASE_URL: postgres.url,
    SKILLGAUGE_WORKSPACE: workspace,
    SKILLGAUGE_LOCK_SECONDS: LOCK_SECONDS,
  });
  await openDatabase();
});

afterAll(async () => {
  await Promise.all([closeDatabase(), provider.close()]);
  await postgres.stop();
});

/** Each has a data folder of its own, and its name for a key, by which the provider tells who calls. */
async function startWorker(name: string, env: object = { MOCK_KEY: name }) {
  const shared = {
    DATABASE_URL: postgres.url,
    REDIS_URL: redis?.url ?? '',
    SKILLGAUGE_GRACE_SECONDS: '0.2',
    SKILLGAUGE_LOCK_SECONDS: LOCK_SECONDS,
  };
  const worker = startCli(['worker'], { cwd: workspace, env: { ...shared, ...env } });
  workers.set(name, worker);
  await worker.waitFor(/waiting for jobs/);
}

const callers = ({ waiting }: GatedModel) => new Set(waiting.map(({ headers }) => headers.authorization));

let count = 0;

/** Queues a run, and returns once some trials are stored and `sharers` workers have a call waiting. */
async function midRun(sharers: number, max_cost_usd?: number) {
  provider.asked.length = 0;
  const gate = gateModel(provider);
  const team = `team-${++count}`;
  writeFileSync(join(workspace, `${team}.yaml`), JSON.stringify({ model: 'mock/small', prompts: questions(TRIALS) }));
  const { id } = await queueRun(LOCAL_ACTOR, { benchmark: `${team}.yaml`, team, max_cost_usd });
  const isShared = () => {
    // Under a cap, a worker makes one call at a time until it knows what a call costs.
    if (gate.waiting.length < (max_cost_usd ? 1 : 4)) return false;
    if (provider.asked.length > 4 && callers(gate).size >= sharers) return true;
    gate.answer();
  };
  await expect.poll(isShared).toBe(true);
  return { id, team, gate };
}

async function expectExact({ id, team }: { id: string; team: string }) {
  await expect.poll(() => getRun(LOCAL_ACTOR, id), { interval: 250 }).toMatchObject({ status: 'complete' });
  expect(await getRun(LOCAL_ACTOR, id)).toMatchObject({ trials: TRIALS, score: 100, total_tokens: TRIALS * 1000 });
  const { rows } = await getCosts(LOCAL_ACTOR, { group_by: ['team'] });
  expect(rows.find((row) => row.team === team)).toMatchObject({ captures: TRIALS, cost_usd: TRIALS / 100 });
}

test("a command's own run outlives a restart of Postgres", async () => {
  const gate = gateModel(provider);
  writeFileSync(join(workspace, 'own.yaml'), JSON.stringify({ model: 'mock/small', prompts: questions(TRIALS) }));
  const env = { DATABASE_URL: postgres.url, MOCK_KEY: 'own' };
  const command = startCli(['run', 'own.yaml', '--team', 'own', '--json'], { cwd: workspace, env });
  await expect.poll(() => gate.waiting).toHaveLength(4);
  await postgres.stop();
  gate.open();
  await postgres.start();
  await expectExact((await command.ended).json());
});

describe.each(['Postgres', ...(hasRedis || process.env.CI ? ['Redis'] : [])])('with the queue on %s', (queue) => {
  beforeAll(async () => {
    redis = queue === 'Redis' ? await startRedis() : undefined;
    process.env.REDIS_URL = redis?.url ?? '';
    await Promise.all(['a', 'b', 'c'].map((name) => startWorker(name)));
  });

  afterAll(async () => {
    await Promise.all([...workers.values()].map((worker) => worker.stop('SIGKILL')));
    workers.clear();
    await redis?.stop();
    await pg()`delete from workers`;
  });

  test('a run outlives one worker that is killed and one that is paused, which later records nothing', async () => {
    const run = await midRun(3);
    const paused = workers.get('b') as RunningCli;
    await workers.get('c')?.stop('SIGKILL');
    paused.child.kill('SIGSTOP');
    run.gate.open();
    await expectExact(run);
    const stored = () => pg()`select id, revision from captures order by id`;
    const before = await stored();
    paused.child.kill('SIGCONT');
    // It is back at work, and so has dealt with the answers that it got while it was paused.
    const next = await midRun(2);
    next.gate.open();
    await expectExact(next);
    expect(await stored()).toEqual(expect.arrayContaining(before));
    await expectExact(run);
  });

  test('one cap holds for all the workers, and a resume under a higher one pays only for the rest', async () => {
    const run = await midRun(2, 0.9);
    run.gate.open();
    const capped = { status: 'incomplete', stop_reason: 'budget', trials: 90, spent_usd: 0.9 };
    await expect.poll(() => getRun(LOCAL_ACTOR, run.id), { interval: 250 }).toMatchObject(capped);
    expect(provider.asked).toHaveLength(90);
    await reopenRuns(LOCAL_ACTOR, run.id, { for_workers: true, max_cost_usd: 5 });
    await expectExact(run);
    expect(provider.asked).toHaveLength(TRIALS);
  });

  test('a cancel stops every worker, and a resume repeats only the calls that were broken off', async () => {
    const run = await midRun(2);
    const asked = provider.asked.length;
    await cancelRun(LOCAL_ACTOR, run.id);
    await expect.poll(() => getRun(LOCAL_ACTOR, run.id)).toMatchObject({ status: 'cancelled', trials: asked - 4 });
    expect(provider.asked).toHaveLength(asked);
    run.gate.open();
    await reopenRuns(LOCAL_ACTOR, run.id, { for_workers: true });
    await expectExact(run);
    expect(provider.asked).toHaveLength(TRIALS + 4);
  });

  test('a run outlives a restart of Postgres, and pays for no trial twice', async () => {
    const run = await midRun(2);
    await postgres.stop();
    run.gate.open();
    // Long enough for every job's lock to run out.
    await sleep(Number(LOCK_SECONDS) * 1000);
    await postgres.start();
    await expect.poll(() => pg()`select`.then(() => true)).toBe(true);
    await expectExact(run);
    expect(provider.asked).toHaveLength(TRIALS);
  });

  test.runIf(queue === 'Redis')('a run outlives FLUSHALL, and the repeating jobs come back', async () => {
    const run = await midRun(2);
    const client = new Redis(redis?.url ?? '');
    await client.flushall().finally(() => client.disconnect());
    await pg()`delete from system_values where name = 'worker_heartbeat'`;
    run.gate.open();
    await expectExact(run);
    expect(provider.asked).toHaveLength(TRIALS);
    await expect.poll(() => pg()`select from system_values where name = 'worker_heartbeat'`).toHaveLength(1);
  });

  test.runIf(queue === 'Redis')('work accepted while Redis is down is done once an empty one is up', async () => {
    const request = { benchmark: 'guided.yaml', team: 'guided' };
    const queued = [await queueRun(LOCAL_ACTOR, request), await queueRun(LOCAL_ACTOR, request)];
    for (const { id } of queued) await expect.poll(() => getRun(LOCAL_ACTOR, id)).toMatchObject({ status: 'complete' });
    const run = await midRun(2);
    await redis?.stop();
    run.gate.open();

    const late = await queueRun(LOCAL_ACTOR, request);
    const pair = { baseline: queued[0].id, candidate: queued[1].id };
    expect(await queueConfirmation(LOCAL_ACTOR, pair)).toMatchObject({ status: 'queued' });
    const proposal = await queueProposal(LOCAL_ACTOR, { run: pair.candidate });
    const loop = await queueLoop(LOCAL_ACTOR, { ...request, max_rounds: 1 });
    redis = await startRedis(Number(new URL(redis?.url ?? '').port));
    await expect
      .poll(async () => (await compareRuns(LOCAL_ACTOR, pair)).confirmation)
      .toMatchObject({ status: 'idle' });
    await expectExact(run);
    await expect.poll(() => getRun(LOCAL_ACTOR, late.id)).toMatchObject({ status: 'complete' });
    // The model proposes no edit, which a worker has found out by asking it.
    await expect.poll(() => getProposal(LOCAL_ACTOR, proposal.id)).toMatchObject({ status: 'discarded' });
    await expect.poll(() => getLoop(LOCAL_ACTOR, loop.id)).toMatchObject({ status: 'finished' });
  });

  test('SIGTERM hands trials back, and a worker without the key spoils nothing', async () => {
    await startWorker('keyless', {});
    const run = await midRun(2);
    const isDeclined = () => /"trials".*cannot serve.*MOCK_KEY/.test(workers.get('keyless').output());
    await expect.poll(() => run.gate.waiting.length === 4 && (isDeclined() || run.gate.answer())).toBe(true);
    expect((await workers.get('a')?.stop('SIGTERM'))?.code).toBe(0);
    // The keyless worker is on the run for the moment in which it declines a job. One that did not leave would stay listed.
    await expect.poll(() => pg()`select jsonb_object_keys(workers) from runs where id = ${run.id}`).toHaveLength(1);
    await expect.poll(() => getRunProgress(LOCAL_ACTOR, [run.id])).toMatchObject([{ workers: 1, trials_errored: 0 }]);
    run.gate.open();
    await expectExact(run);
  });

  test('a worker without the key leaves a proposal and a loop to one that has it, or else fails them', async () => {
    const request = { benchmark: 'guided.yaml', team: `keyed-${++count}` };
    const { id: run } = await queueRun(LOCAL_ACTOR, request);
    await expect.poll(() => getRun(LOCAL_ACTOR, run)).toMatchObject({ status: 'complete' });
    // It stands for the paused worker, whose own heartbeat could run out.
    await pg()`insert into workers values (gen_random_uuid(), now() + interval '1 hour')`;
    workers.get('b')?.child.kill('SIGSTOP');
    const proposal = await queueProposal(LOCAL_ACTOR, { run });
    const loop = await queueLoop(LOCAL_ACTOR, { ...request, max_rounds: 1 });
    for (const job of ['propose', 'loop']) await workers.get('keyless')?.waitFor(new RegExp(`"${job}".*MOCK_KEY`));
    workers.get('b')?.child.kill('SIGCONT');
    await expect.poll(() => getProposal(LOCAL_ACTOR, proposal.id)).toMatchObject({ status: 'discarded' });
    await expect.poll(() => getLoop(LOCAL_ACTOR, loop.id)).toMatchObject({ status: 'finished' });

    await workers.get('b')?.stop('SIGTERM');
    await pg()`delete from workers`;
    const { id } = await queueProposal(LOCAL_ACTOR, { run });
    const failed = { status: 'failed', reason: expect.stringContaining('MOCK_KEY') };
    await expect.poll(() => getProposal(LOCAL_ACTOR, id)).toMatchObject(failed);
  });
});
