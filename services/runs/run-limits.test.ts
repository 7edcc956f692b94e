import { describe, expect, it } from 'vitest';
import { getCosts } from '@/services/costs/get-costs';
import { exportRun } from '@/services/running/send-run';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { listRuns } from './list-runs';
import { budgetLeft, runVariant } from './run-variant';

useTestDatabase();
const ws = useBenchmarkWorkspace();

describe('a provider in trouble', () => {
  it('leaves an unserved trial out of the score, and the run incomplete', async () => {
    ws.provider.script = ({ prompt }) => (prompt === 'Question 2' ? { status: 500, message: 'Down' } : 'Fine.');
    ws.write({ prompts: questions(3), max_retries: 0 });
    expect(await ws.run()).toMatchObject({
      status: 'incomplete',
      passed: false,
      score: 100,
      trials_errored: 1,
      stop_message: expect.stringContaining('Down'),
    });
  });

  it.each([
    [401, 4],
    [500, 14],
  ])('stops early on %i', async (status, mostCalls) => {
    ws.provider.script = () => ({ status, message: 'No luck' });
    ws.write({ prompts: questions(200), max_retries: 0 });
    expect(await ws.run()).toMatchObject({
      status: 'incomplete',
      score: null,
      stop_message: expect.stringContaining('No luck'),
    });
    expect(ws.provider.asked.length).toBeLessThanOrEqual(mostCalls);
  });

  it.each([
    [{ models: ['claude-haiku-4-5'] }, 'ANTHROPIC_API_KEY'],
    [{ skills: [{ ...SKILLS[0], env: ['NEVER_SET'] }] }, 'NEVER_SET'],
  ])('spends nothing, and leaves no run, on %j', async (keys, missing) => {
    ws.write({ prompts: questions(1), ...keys });
    await expect(ws.run()).rejects.toThrow(missing);
    expect(ws.provider.asked).toEqual([]);
    expect((await listRuns(ws.actor)).items).toEqual([]);
  });
});

describe('spending', () => {
  it('stops at the cap however many trials run at once, and books every call', async () => {
    ws.provider.script = followsSkill;
    ws.write({ skills: SKILLS, prompts: questions(40), concurrency: 16, max_cost_usd: 0.05 });
    expect(await ws.run()).toMatchObject({ status: 'incomplete', stop_reason: 'budget', spent_usd: 0.05 });
    expect(ws.provider.asked).toHaveLength(5);
    expect((await getCosts(ws.actor, {})).total.cost_usd).toBe(0.05);
  });

  it('is complete when its last call reaches the cap', async () => {
    ws.write({ prompts: questions(3), max_cost_usd: 0.03 });
    expect((await ws.run()).status).toBe('complete');
  });

  it('counts an unpriced model by its tokens, and says so', async () => {
    ws.write({ model: 'mock/nameless', prompts: questions(9), concurrency: 8, max_cost_usd: 0.01 });
    expect(await ws.run()).toMatchObject({
      stop_reason: 'budget',
      stop_message: expect.stringContaining('count by tokens, 400,000 to the dollar'),
      spent_usd: null,
      unpriced_tokens: 4000,
    });
    expect(ws.provider.asked).toHaveLength(4);
  });

  it("shares an unpriced model's cap among siblings and variants", async () => {
    const keys = { skills: SKILLS, prompts: questions(2), baselines: ['no_skills'], max_cost_usd: 0.0125 };
    ws.write({ model: 'mock/nameless', ...keys });
    const { id, status } = await ws.run();
    expect([status, await budgetLeft(ws.actor, id)]).toEqual(['complete', expect.closeTo(0.0025, 9)]);
    const { run } = await runVariant(ws.actor, { run: id, purpose: 'confirmation', prompts: ['q1'], trials: 4 });
    expect([run.stop_reason, ws.provider.asked.length]).toEqual(['budget', 5]);
  });

  it('shares one cap among siblings and variants', async () => {
    ws.write({ skills: SKILLS, prompts: questions(2), baselines: ['no_skills'], max_cost_usd: 0.05 });
    const { id } = await ws.run();
    const { run, trials } = await runVariant(ws.actor, {
      run: id,
      purpose: 'confirmation',
      prompts: ['q1'],
      trials: 4,
    });
    expect([run.stop_reason, trials.length, ws.provider.asked.length]).toEqual(['budget', 1, 5]);
  });

  it("counts the judge in costs, and not in the trial's tokens", async () => {
    ws.provider.script = ({ system }) =>
      system.includes('You grade') ? '{"reason": "Kind.", "passed": true}' : 'Fine.';
    ws.write({ prompts: [{ text: 'Hi', asserts: [{ type: 'rubric', value: 'Is polite' }] }] });
    const run = await ws.run();
    expect(run).toMatchObject({ passed: true, trials: 1, total_tokens: 1000, cost_usd: 0.01, spent_usd: 0.02 });
    expect((await getCosts(ws.actor, {})).total.cost_usd).toBe(0.02);
    const exported = [];
    for await (const record of exportRun(ws.actor, run.id)) exported.push(record.run);
    expect(exported).toEqual([run.name, undefined]);
  });

  it('counts a trial that the judge could not serve as errored', async () => {
    ws.provider.script = ({ system }) => (system.includes('You grade') ? { status: 500 } : 'Fine.');
    ws.write({ max_retries: 0, prompts: [{ text: 'Hi', asserts: [{ type: 'rubric', value: 'Is polite' }] }] });
    expect(await ws.run()).toMatchObject({ status: 'incomplete', score: null, trials_errored: 1 });
  });
});
