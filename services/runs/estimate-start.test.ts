import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describeCost, totalUsd } from '@/core/runs/estimate';
import { compareRuns } from '@/services/comparisons/compare-runs';
import {
  estimateConfirmation,
  queueConfirmation,
  workQueuedConfirmation,
} from '@/services/comparisons/queue-confirmation';
import { executeAndCompare } from '@/services/running/execute-and-compare';
import { fireSchedules } from '@/services/schedules/fire-schedules';
import { estimateSchedule, setSchedule } from '@/services/schedules/set-schedule';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { estimatePairAgain, estimateResume, estimateRun, estimateVersionRun } from './estimate-start';
import { getRun } from './get-run';
import { listSkillRuns } from './list-skill-runs';
import { queueResume } from './queue-again';
import { groupSpent } from './run-variant';

useTestDatabase();
const ws = useBenchmarkWorkspace();
const estimate = (input = {}) => estimateRun(ws.actor, { benchmark: 'benchmark.yaml', ...input });

function setPrices(prices: object) {
  const settings = { providers: { mock: { base_url: ws.provider.url } }, prices };
  writeFileSync(join(ws.folder, 'skillgauge.yaml'), JSON.stringify(settings));
}

describe('the estimate of a run', () => {
  it('is what the whole start then costs, with further models, baselines, trials and the judge', async () => {
    setPrices({ small: { input: 10, output: 10 }, large: { input: 90, output: 90 } });
    ws.provider.script = (asked) =>
      asked.prompt.startsWith('Question')
        ? followsSkill(asked)
        : '{"verdicts":[{"criterion":1,"reason":"Yes","passed":true}]}';
    const prompts = [...questions(2), { text: 'Question 3', asserts: [{ type: 'rubric', value: 'It is polite.' }] }];
    ws.write({ skills: SKILLS, prompts, models: ['mock/large'], baselines: ['no_skills'] });
    await ws.run();
    const { parts, notes } = await estimate({ trials: 2 });
    expect(notes[0]).toContain('on mock/large');
    expect(parts.map(({ label, count }) => [label, count])).toEqual([
      ['mock/small', 6],
      ['mock/large', 6],
      ['no skills', 6],
      ['The judge, mock/small', 6],
    ]);
    const run = await ws.run({ trials: 2 });
    expect(run.status).toBe('complete');
    expect(totalUsd(parts)).toBeCloseTo(await groupSpent(run), 6);
  });

  it('is unknown before the first run, for a new agent and for a model with no price', async () => {
    ws.write({ prompts: questions(2), max_cost_usd: 3 });
    const first = await estimate();
    expect([describeCost(first.parts), first.cap_usd]).toEqual(['unknown', 3]);
    await ws.run();
    ws.write({ prompts: questions(2), models: ['mock/unheard-of'], agents: ['builtin', { command: ['true'] }] });
    const { parts } = await estimate();
    expect(parts.map(({ usd, tokens }) => [usd, tokens])).toEqual([
      [0.02, 2000],
      [null, 2000],
      [null, null],
      [null, null],
    ]);
    expect(describeCost(parts)).toBe('$0.02, plus an unknown amount');
  });

  it("goes by today's price, and takes a new prompt for an average one", async () => {
    ws.write({ prompts: questions(2) });
    await ws.run();
    setPrices({ small: { input: 20, output: 20 } });
    ws.write({ prompts: questions(5) });
    expect(totalUsd((await estimate()).parts)).toBeCloseTo((await ws.run()).spent_usd ?? 0, 6);
  });
});

describe('going on after the cap', () => {
  it('prices the missing trials, and offers a cap under which they finish', async () => {
    ws.write({ prompts: questions(5), concurrency: 1, max_cost_usd: 0.015 });
    const { id, spent_usd } = await ws.run();
    await expect(queueResume(ws.actor, id)).rejects.toThrow('a spending cap above that');
    const { parts, cap_usd } = await estimateResume(ws.actor, id);
    await queueResume(ws.actor, id, { max_cost_usd: cap_usd ?? 0 });
    await executeAndCompare(ws.actor, id);
    const resumed = await getRun(ws.actor, id);
    expect(resumed.status).toBe('complete');
    expect(totalUsd(parts)).toBeCloseTo((resumed.spent_usd ?? 0) - (spent_usd ?? 0), 6);
  });

  it('confirms a flip under a cap of its own, for what was estimated', async () => {
    ws.provider.script = followsSkill;
    ws.write({ skills: SKILLS, prompts: questions(2), max_cost_usd: 0.04 });
    const first = await ws.run();
    ws.writeSkill('Botch Question 2.');
    const ids = { baseline: first.id, candidate: (await ws.run()).id };
    await expect(queueConfirmation(ws.actor, ids)).rejects.toThrow('used up');
    expect(totalUsd((await estimatePairAgain(ws.actor, ids, { trials: 3 })).parts)).toBeCloseTo(0.24);
    expect(totalUsd((await estimateVersionRun(ws.actor, first.id)).parts)).toBeCloseTo(0.04);

    const { parts, cap_usd } = await estimateConfirmation(ws.actor, ids);
    await queueConfirmation(ws.actor, ids, cap_usd ?? 0);
    const pair = { baseline_id: ids.baseline, candidate_id: ids.candidate };
    await workQueuedConfirmation(ws.actor, pair, new AbortController().signal);
    const { verdict, confirmation } = await compareRuns(ws.actor, ids);
    expect(verdict).toBe('regressed');
    expect(totalUsd(parts)).toBeCloseTo(confirmation.spent_usd ?? 0, 6);
  });
});

it('prices a month of a schedule, and holds each of its runs to the cap', async () => {
  ws.write({ skills: SKILLS, prompts: questions(2) });
  const id = (await ws.run()).benchmark_id ?? '';
  const { notes } = await estimateSchedule(ws.actor, id, { cron: '0 6 * * *' });
  expect(notes[0]).toContain('30 runs, about $0.60');
  await setSchedule(ws.actor, id, { cron: '0 6 * * *', max_cost_usd: 0.5 });
  await fireSchedules(LOCAL_ACTOR, new Date(Date.now() + 2 * 86_400_000));
  const [scheduled] = await listSkillRuns(ws.actor, { team: ws.actor.team, name: 'guide' });
  expect(scheduled).toMatchObject({ started_by: 'schedule', max_cost_usd: 0.5 });
});
