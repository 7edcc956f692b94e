import { describe, expect, it } from 'vitest';
import { pg } from '@/db/client';
import { getCosts } from '@/services/costs/get-costs';
import { executeAndCompare } from '@/services/running/execute-and-compare';
import { rescoreRun } from '@/services/running/rescore-run';
import { executeGroup } from '@/services/running/run-benchmark';
import { exportRun } from '@/services/running/send-run';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { SILENCE } from '@/testing/mock-provider';
import { cancelRun } from './cancel-run';
import { getRun } from './get-run';
import { listRuns } from './list-runs';
import { planRuns } from './plan-runs';
import { reopenRuns } from './resume-run';
import { getRunProgress } from './run-progress';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const PATIENTLY = { timeout: 30_000 };
const askedFor = () => ws.provider.asked.map(({ prompt }) => prompt);

async function resume(id: string, options = {}) {
  await executeGroup(ws.actor, await reopenRuns(ws.actor, id, options));
  return getRun(ws.actor, id);
}

/** Starts three prompts, one at a time, and returns once the first is stored and the second hangs. */
async function startStuck(request = {}, options = {}) {
  ws.provider.script = ({ prompt }) => (prompt === 'Question 2' ? SILENCE : 'Fine.');
  ws.write({ skills: SKILLS, prompts: questions(3), concurrency: 1 });
  const group = await planRuns(ws.actor, { file: ws.file, ...request });
  const { id } = group.main;
  const ended = executeGroup(ws.actor, group, options);
  await expect
    .poll(() => getRunProgress(ws.actor, [id]), PATIENTLY)
    .toMatchObject([{ status: 'running', trials: 1, planned_trials: 3 }]);
  await expect.poll(askedFor, PATIENTLY).toHaveLength(2);
  ws.provider.script = () => 'Fine.';
  return { id, ended };
}

describe('stopping and resuming', () => {
  it('cancels a run and its siblings, and resumes them without repeating a trial', async () => {
    const { id, ended } = await startStuck({ baselines: ['no_skills'] });
    await cancelRun(ws.actor, id);
    await ended;
    expect((await listRuns(ws.actor)).items).toMatchObject([
      { status: 'cancelled', trials: 0 },
      { status: 'cancelled', trials: 1, passed: false },
    ]);

    expect(await resume(id)).toMatchObject({ status: 'complete', trials: 3, stop_reason: null });
    expect(
      askedFor()
        .map((prompt) => prompt.at(-1))
        .join(''),
    ).toBe('1223123');
    await expect(cancelRun(ws.actor, id)).rejects.toMatchObject({ code: 'conflict' });
  });

  it('lets only one of several executors have a run', async () => {
    ws.write({ prompts: questions(5) });
    const { main } = await planRuns(ws.actor, { file: ws.file });
    await Promise.all([1, 2, 3].map(() => executeAndCompare(ws.actor, main.id)));
    expect(ws.provider.asked).toHaveLength(5);
  });

  it('stops an executor whose run another has taken over, and leaves the run to that one', async () => {
    const { id, ended } = await startStuck();
    await pg()`update runs set executor = gen_random_uuid(), heartbeat_at = now() + interval '1 hour' where id = ${id}`;
    await ended;
    expect((await getRun(ws.actor, id)).status).toBe('running');
  });

  it.each([
    [false, 'incomplete'],
    [true, 'queued'],
  ])('settles a dead run (for workers: %s) as %s', async (for_workers, status) => {
    ws.write({ prompts: questions(1) });
    const { main } = await planRuns(ws.actor, { file: ws.file, for_workers });
    await pg()`update runs set status = 'running', heartbeat_at = now() - interval '1 minute' where id = ${main.id}`;
    expect((await getRun(ws.actor, main.id)).status).toBe(status);
  });

  it('tries errored trials again, and keeps what their first attempt cost', async () => {
    ws.provider.script = (asked) =>
      asked.prompt === 'Question 2' && asked.results.length > 0 ? { status: 500 } : followsSkill(asked);
    ws.write({ skills: SKILLS, prompts: questions(2), max_retries: 0 });
    const { id } = await ws.run();
    ws.provider.script = followsSkill;
    ws.writeSkill('Botch Question 2.');

    expect(await resume(id)).toMatchObject({ passed: true, trials: 2, cost_usd: 0.04, spent_usd: 0.05 });
    expect((await getCosts(ws.actor, {})).total.cost_usd).toBe(0.05);
  });

  it('confirms flips once a baseline that was incomplete has been resumed', async () => {
    ws.write({ skills: SKILLS, prompts: questions(3), max_retries: 0, concurrency: 1 });
    ws.commit();
    ws.writeSkill('Botch Question 2.');
    ws.provider.script = (asked) => (ws.provider.asked.length === 1 ? { status: 500 } : followsSkill(asked));
    const run = await ws.run({ against: 'main' });
    expect(run).toMatchObject({ status: 'complete', verdict: null });
    expect((await resume(run.id)).verdict).toBe('regressed');
  });

  it('goes on past the cap only when it is raised', async () => {
    ws.write({ prompts: questions(4), max_cost_usd: 0.02 });
    const { id } = await ws.run();
    expect(await resume(id)).toMatchObject({ stop_reason: 'budget', trials: 2 });
    expect(await resume(id, { max_cost_usd: 1 })).toMatchObject({ status: 'complete', trials: 4 });
  });
});

describe('rescoring', () => {
  const rubric = (value: string) => ({ type: 'rubric', value });
  const withAsserts = (...asserts) => ws.write({ prompts: [{ text: 'Hi', asserts }] });

  it("checks the stored trials against today's assertions, calling no model and adding no capture", async () => {
    withAsserts({ type: 'response_contains', value: 'splendid' });
    const { id, score } = await ws.run({ trials: 2 });
    withAsserts({ type: 'response_contains', value: 'fine' }, { type: 'max_cost_usd', value: 0.01 });

    expect([score, (await rescoreRun(ws.actor, id)).score]).toEqual([0, 100]);
    expect((await listRuns(ws.actor)).items).toMatchObject([{ passed: true, assertions_passed: 4 }]);
    expect((await getCosts(ws.actor, {})).total).toMatchObject({ captures: 2, cost_usd: 0.02 });
    expect(ws.provider.asked).toHaveLength(2);
  });

  it("keeps the judge's verdicts, and asks it of a new rubric only when allowed", async () => {
    ws.provider.script = ({ system }) => (system.includes('You grade') ? '{"passed": true}' : 'Fine.');
    withAsserts(rubric('Is polite'));
    const { id } = await ws.run();
    expect((await rescoreRun(ws.actor, id)).passed).toBe(true);
    withAsserts(rubric('Is polite'), rubric('Is short'));
    await expect(rescoreRun(ws.actor, id)).rejects.toThrow('--judge');
    expect(ws.provider.asked).toHaveLength(2);

    expect((await rescoreRun(ws.actor, id, { judge: true })).assertions_passed).toBe(2);
    expect(ws.provider.asked).toHaveLength(3);
  });

  it("keeps a variable's value that an assertion or the model quotes from the judge and the captures", async () => {
    process.env.SHOP_KEY = 'plain words as a key';
    ws.provider.script = ({ system }) =>
      system.includes('You grade') ? '{"passed": true}' : 'It is plain words as a key.';
    const write = (...asserts) =>
      ws.write({ skills: [{ ...SKILLS[0], env: ['SHOP_KEY'] }], prompts: [{ text: 'Hi', asserts }] });
    write(rubric('Never says plain words as a key'));
    const { id } = await ws.run();
    write({ type: 'tool_arguments', tool: 'http_request', match: { headers: { key: 'plain words as a key' } } });
    await rescoreRun(ws.actor, id);

    let seen = JSON.stringify(ws.provider.asked);
    for await (const record of exportRun(ws.actor, id)) seen += JSON.stringify(record);
    expect(seen).toMatch(/"key":"\$\{SHOP_KEY\}"/);
    expect(seen).not.toContain('plain words');
  });

  it('refuses a file that asks other questions', async () => {
    withAsserts();
    const { id } = await ws.run();
    ws.write({ prompts: questions(1) });
    await expect(rescoreRun(ws.actor, id)).rejects.toThrow('none of the prompts');
  });
});

it("holds the judge of a rescore to the file's cap, and adds its cost to the run", async () => {
  const prompts = ['One', 'Two', 'Three'].map((text) => ({ text }));
  ws.write({ prompts });
  const { id } = await ws.run();
  ws.provider.script = () => '{"reason": "Seen.", "passed": true}';
  const asserts = [{ type: 'rubric', value: 'Is polite' }];
  ws.write({ prompts: prompts.map((prompt) => ({ ...prompt, asserts })), max_cost_usd: 0.02 });
  const capped = { status: 'incomplete', stop_reason: 'budget', spent_usd: 0.05 };
  expect(await rescoreRun(ws.actor, id, { judge: true })).toMatchObject(capped);
  expect(await rescoreRun(ws.actor, id, { judge: true })).toMatchObject({ status: 'complete', spent_usd: 0.06 });
  expect(ws.provider.asked).toHaveLength(6);
});
