import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { queueConfirmation } from '@/services/comparisons/queue-confirmation';
import { getProposal } from '@/services/proposals/get-proposal';
import { propose } from '@/services/proposals/propose';
import { queueProposal } from '@/services/proposals/queue-proposal';
import { findCheck } from '@/services/routing/check-rows';
import { queueCheck } from '@/services/routing/queue-check';
import { useTestDatabase } from '@/testing/database';
import { SILENCE, startMockProvider } from '@/testing/mock-provider';
import { hasRedis, startRedis } from '@/testing/redis';
import { CLOSE_CALL, favoursBilling, routingWorkspace } from '@/testing/routing-workspace';
import { type RunningCli, startCli } from '@/testing/run-cli';
import { teamActor } from '@/testing/stored-captures';
import { openTiny, TINY_SKILL } from '@/testing/tiny-benchmark';
import { useWorkshop } from '@/testing/workshop';
import { startWorker } from './start-worker';

const database = useTestDatabase();
const workshop = useWorkshop();
process.env.SKILLGAUGE_LOCK_SECONDS = '2';

const stops = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

function startVictim(cwd: string, env = {}): RunningCli {
  const { SKILLGAUGE_LOCK_SECONDS, REDIS_URL = '' } = process.env;
  const shared = { DATABASE_URL: database.url, REDIS_URL, SKILLGAUGE_LOCK_SECONDS };
  const victim = startCli(['worker'], { cwd, env: { ...env, ...shared } });
  stops.push(() => victim.stop('SIGKILL'));
  return victim;
}

/** Starts a worker, and sends it `signal` as it makes this many calls of the agent. Another then starts in this process. */
async function loseWorkerAt(call: number, place, signal: NodeJS.Signals = 'SIGKILL') {
  Object.assign(workshop, { agent_requests: [], proposer_requests: [] });
  const victim = startVictim(place.root, place.env);
  const { agent } = workshop;
  workshop.agent = (request) => {
    if (workshop.agent_requests.length === call) victim.child.kill(signal);
    return agent(request);
  };
  await expect.poll(() => workshop.agent_requests.length).toBe(call);
  stops.push((await startWorker(() => {})).close);
  return victim;
}

const calls = () => ({ agent: workshop.agent_requests.length, proposer: workshop.proposer_requests.length });

describe.each(['Postgres', ...(hasRedis || process.env.CI ? ['Redis'] : [])])('with the queue on %s', (queue) => {
  let redis: Awaited<ReturnType<typeof startRedis>> | undefined;
  beforeAll(async () => {
    redis = queue === 'Redis' ? await startRedis() : undefined;
    process.env.REDIS_URL = redis?.url ?? '';
  });
  afterAll(() => redis?.stop());

  test.each(['SIGKILL', 'SIGSTOP'] as const)('%s costs a proposal the one call that was in flight', async (signal) => {
    const plain = openTiny(workshop, { concurrency: 1 });
    const first = await plain.run();
    workshop.agent_requests = [];
    const whole = await propose(plain.actor, { run: first.id });
    const { agent } = calls();

    const place = openTiny(workshop, { concurrency: 1 });
    const { id } = await queueProposal(place.actor, { run: (await place.run()).id });
    // A trial is two calls, so this is the start of the last but one.
    const victim = await loseWorkerAt(agent - 3, place, signal);
    const outcome = { status: 'pending', diff: whole.diff, spent_usd: expect.closeTo(whole.spent_usd, 6) };
    await expect.poll(() => getProposal(place.actor, id), { interval: 250 }).toMatchObject(outcome);
    expect(calls()).toEqual({ agent: agent + 1, proposer: 1 });

    const finished = await getProposal(place.actor, id);
    victim.child.kill('SIGCONT');
    await victim.stop('SIGTERM');
    expect(await getProposal(place.actor, id)).toMatchObject({
      ...finished,
      spent_usd: expect.any(Number),
      spent_tokens: expect.any(Number),
    });
  });

  test('a killed confirmation keeps the finished trials of its last batch', async () => {
    const place = openTiny(workshop, { concurrency: 1 });
    const baseline = (await place.run()).id;
    place.write(TINY_SKILL.replace('in English', 'in the language asked for'));
    const pair = { baseline, candidate: (await place.run()).id };
    await queueConfirmation(place.actor, pair);
    // Two prompts have flipped, so this is the start of the first batch's second trial.
    await loseWorkerAt(3, place);
    const confirmation = async () => (await compareRuns(place.actor, pair)).confirmation;
    await expect.poll(confirmation, { interval: 250 }).toMatchObject({ status: 'idle', stop: null, possible: false });
    expect(calls().agent).toBe(2 * (await confirmation()).trials + 1);
  });

  test('a killed routing check does not ask again what the model has answered', async () => {
    const provider = await startMockProvider((asked) =>
      provider.asked.length === 3 ? SILENCE : favoursBilling(asked),
    );
    stops.push(provider.close);
    const prompts = ['now', 'today', 'again', 'please'].map((word) => ({ text: `${CLOSE_CALL} ${word}` }));
    const folder = routingWorkspace(provider.url, { prompts, concurrency: 1 });
    process.env.SKILLGAUGE_WORKSPACE = folder;
    const id = await queueCheck(teamActor(), { path: join(folder, 'benchmark.yaml'), confirm: true });
    const victim = startVictim(folder);
    await expect.poll(() => provider.asked).toHaveLength(3);
    await victim.stop('SIGKILL');
    stops.push((await startWorker(() => {})).close);
    await expect.poll(() => findCheck(id)).toMatchObject({ queued: false, problem: null });
    expect([(await findCheck(id)).answers.length, provider.asked.length]).toEqual([4, 5]);
  });
});
