import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { markCorrections } from '@/demo/model/reviewer';
import { setBudget } from '@/services/budgets/budgets';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { queueConfirmation } from '@/services/comparisons/queue-confirmation';
import { getDraft } from '@/services/drafts/get-draft';
import { queueDraft, runDraft } from '@/services/drafts/start-draft';
import { createLoop } from '@/services/loops/create-loop';
import { executeLoop } from '@/services/loops/execute-loop';
import { getLoop } from '@/services/loops/get-loop';
import { dispatchLoop } from '@/services/loops/queue-loop';
import { getProposal } from '@/services/proposals/get-proposal';
import { propose } from '@/services/proposals/propose';
import { queueProposal } from '@/services/proposals/queue-proposal';
import { getReview } from '@/services/review/get-review';
import { queueReview } from '@/services/review/start-review';
import { getRun } from '@/services/runs/get-run';
import { planRuns } from '@/services/runs/plan-runs';
import { dispatchGroup } from '@/services/runs/ready-runs';
import { getRunBacklog } from '@/services/runs/run-backlog';
import { fireSchedules } from '@/services/schedules/fire-schedules';
import { addSkills } from '@/services/skills/add-skills';
import { questions, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { assistant, chatRecord, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { startCli } from '@/testing/run-cli';
import { calling } from '@/testing/scripted-reply';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { openTiny, TINY_SKILL } from '@/testing/tiny-benchmark';
import { useWorkshop } from '@/testing/workshop';
import { startWorker } from './start-worker';

const database = useTestDatabase();
process.env.SKILLGAUGE_LOCK_SECONDS = '2';

let worker: Awaited<ReturnType<typeof startWorker>>;
beforeAll(async () => {
  worker = await startWorker(() => {});
});
afterAll(() => worker.close(0));

const eventually = (read) => expect.poll(read, { interval: 100, timeout: 50_000 });
const lift = (team: string) => setBudget(LOCAL_ACTOR, { team, monthly_usd: 1000, stop: true });

async function stop(team: string) {
  await storedIds(LOCAL_ACTOR, [chatRecord({ team, cost_usd: 5 })]);
  await setBudget(LOCAL_ACTOR, { team, monthly_usd: 5, stop: true });
}

/** A model's script that stops the team while the given call is under way. */
function stoppingAt(call: number, team: string, script) {
  let calls = 0;
  return async (request) => {
    if (++calls === call) await stop(team);
    return script(request);
  };
}

/** Waits until the work has made a call and is queued again, sees that it stays so through a sweep, and lifts the stop. */
async function pausesThenGoesOn(team: string, calls: () => number, status: () => Promise<unknown>) {
  await eventually(async () => calls() > 0 && (await status())).toBe('queued');
  const before = calls();
  await delay(1200);
  expect([calls(), await status()]).toEqual([before, 'queued']);
  await lift(team);
  return before;
}

describe('runs, drafts and reviews', () => {
  const ws = useBenchmarkWorkspace();
  const calls = () => ws.provider.asked.length;

  async function queue(actor) {
    const group = await planRuns(actor, { file: ws.file, for_workers: true });
    await dispatchGroup(group);
    return group.main.id;
  }

  test("a run that spends the budget pauses, lets another team's pass, and then runs each trial once", async () => {
    const { team } = ws.actor;
    ws.write({ prompts: questions(12), concurrency: 1 });
    ws.provider.script = () => delay(300, 'Fine.');
    await setBudget(LOCAL_ACTOR, { team, monthly_usd: 0.03, stop: true });
    const id = await queue(ws.actor);
    await eventually(async () => calls() > 0 && (await getRun(ws.actor, id)).status).toBe('queued');
    const paid = calls();
    expect(paid).toBeLessThan(12);
    expect(await getRunBacklog()).toMatchObject({ trials_waiting: 0 });

    ws.provider.script = () => 'Fine.';
    const other = await queue({ ...LOCAL_ACTOR, team: 'other' });
    await eventually(() => getRun(LOCAL_ACTOR, other)).toMatchObject({ status: 'complete' });
    expect(calls()).toBe(paid + 12);
    await lift(team);
    await eventually(() => getRun(ws.actor, id)).toMatchObject({ status: 'complete', trials: 12, spent_usd: 0.12 });
    expect(calls()).toBe(24);
  });

  test('a waiting command says why, a schedule fires once afterwards, and a run in its own process is not stopped', async () => {
    const { team } = ws.actor;
    ws.write({ prompts: questions(1) });
    ws.provider.script = () => 'Fine.';
    await stop(team);
    expect(await ws.run()).toMatchObject({ status: 'complete' });

    const env = { DATABASE_URL: database.url };
    const command = startCli(['run', ws.file, '--queue', '--team', team, '--fresh'], { cwd: ws.folder, env });
    await command.waitFor(/has spent its monthly budget of \$5\.00, so its queued work is paused/);
    await pg()`update benchmarks set cron = '0 0 1 1 *', time_zone = 'UTC', next_run_at = now() where team = ${team}`;
    const isDue = async () => (await pg()`select from benchmarks where team = ${team} and next_run_at <= now()`).length;
    await fireSchedules(LOCAL_ACTOR);
    expect([calls(), await isDue()]).toEqual([1, 1]);

    await lift(team);
    await fireSchedules(LOCAL_ACTOR);
    expect(await isDue()).toBe(0);
    expect((await command.ended).code).toBe(0);
    await eventually(getRunBacklog).toMatchObject({ trials_waiting: 0, oldest_queued_at: null });
  });

  test('a draft', async () => {
    const tasks = ['one', 'two'].map((id) => ({
      id,
      text: id,
      asserts: [{ type: 'response_contains', value: 'fine' }],
    }));
    const script = ({ body }) =>
      body.tools?.[0]?.function.name === 'write_tests' ? calling('write_tests', { tasks, requests: [] }) : 'Fine.';
    const { team } = ws.actor;
    await addSkills(ws.actor, [join(ws.folder, 'guide')], { team });
    const request = { skill: 'guide', model: 'mock/small' };
    ws.provider.script = script;
    const whole = await runDraft(ws.actor, request);
    const needed = ws.provider.asked.splice(0).length;

    ws.provider.script = stoppingAt(1, team, script);
    const { id } = await queueDraft(ws.actor, request);
    expect(await pausesThenGoesOn(team, calls, async () => (await getDraft(ws.actor, id)).status)).toBe(1);
    await eventually(() => getDraft(ws.actor, id)).toMatchObject({ status: whole.status, spent_usd: whole.spent_usd });
    expect(calls()).toBe(needed);
  });

  test("a review of two teams reads the other team's turns first", async () => {
    const teams = [ws.actor.team, teamActor().team];
    for (const team of teams) {
      const first = [user(`Rename the column of ${team}`)];
      const histories = [first, [...first, assistant('Hi'), user('No, I said the zebra column.')]];
      const at = (index: number) => new Date(Date.now() - 60_000 * (2 - index)).toISOString();
      await storedIds(
        LOCAL_ACTOR,
        histories.map((history, index) => chatRecord({ team, history, session: team, timestamp: at(index) })),
      );
    }
    ws.provider.script = ({ prompt }) => {
      const { tool, arguments: given } = markCorrections({ prompts: [prompt] });
      return calling(tool, given);
    };
    await stop(ws.actor.team);
    const actor = { ...ws.actor, roles: Object.fromEntries(teams.map((team) => [team, 'member' as const])) };
    const { id } = await queueReview(actor, { model: 'mock/small' });
    expect(await pausesThenGoesOn(ws.actor.team, calls, async () => (await getReview(actor, id)).status)).toBe(1);
    await eventually(() => getReview(actor, id)).toMatchObject({ status: 'complete', reviewed: 2, message: null });
    expect(calls()).toBe(2);
  });
});

describe('work that is stopped in the middle of a trial pays for no call twice', () => {
  const workshop = useWorkshop();
  const calls = () => workshop.agent_requests.length + workshop.proposer_requests.length;

  function startCounting(stopAt?: { call: number; team: string }) {
    Object.assign(workshop, { agent_requests: [], proposer_requests: [] });
    if (stopAt) workshop.agent = stoppingAt(stopAt.call, stopAt.team, workshop.agent);
  }

  test('a proposal', async () => {
    const plain = openTiny(workshop, { concurrency: 2 });
    const first = await plain.run();
    startCounting();
    const { diff } = await propose(plain.actor, { run: first.id });
    const needed = calls();

    const { actor, run } = openTiny(workshop, { concurrency: 2 });
    const source = await run();
    startCounting({ call: 1, team: actor.team });
    const { id } = await queueProposal(actor, { run: source.id });
    const paid = await pausesThenGoesOn(actor.team, calls, async () => (await getProposal(actor, id)).stage);
    await eventually(() => getProposal(actor, id)).toMatchObject({ status: 'pending', diff });
    expect([paid < needed, calls()]).toEqual([true, needed]);
  });

  test('a loop', async () => {
    const plain = openTiny(workshop);
    const whole = await createLoop(plain.actor, join(plain.root, 'benchmark.yaml'), {}, false);
    await executeLoop(plain.actor, whole.id);
    const [needed, { stop_reason }] = [calls(), await getLoop(plain.actor, whole.id)];

    const { actor, root } = openTiny(workshop);
    startCounting({ call: 7, team: actor.team });
    const { id } = await dispatchLoop(actor, (await createLoop(actor, join(root, 'benchmark.yaml'), {}, true)).id);
    const paid = await pausesThenGoesOn(actor.team, calls, async () => (await getLoop(actor, id)).status);
    await eventually(() => getLoop(actor, id)).toMatchObject({ status: 'finished', stop_reason });
    expect([paid < needed, calls()]).toEqual([true, needed]);
  });

  test('a confirmation', async () => {
    const { actor, run, write } = openTiny(workshop, { concurrency: 1 });
    const baseline = (await run()).id;
    write(TINY_SKILL.replace('in English', 'in the language asked for'));
    const pair = { baseline, candidate: (await run()).id };
    startCounting({ call: 1, team: actor.team });
    await queueConfirmation(actor, pair);
    const confirmation = async () => (await compareRuns(actor, pair)).confirmation;
    expect(await pausesThenGoesOn(actor.team, calls, async () => (await confirmation()).status)).toBe(2);
    await eventually(confirmation).toMatchObject({ status: 'idle', stop: null, possible: false });
    expect(calls()).toBe(2 * (await confirmation()).trials);
  });
});
