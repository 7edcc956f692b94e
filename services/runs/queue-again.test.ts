import { describe, expect, it } from 'vitest';
import { pg } from '@/db/client';
import { getBenchmarkHistory } from '@/services/history/benchmark-history';
import { getPromptGrid } from '@/services/history/get-prompt-grid';
import { listStandings } from '@/services/history/list-standings';
import { executeAndCompare } from '@/services/running/execute-and-compare';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { teamActor } from '@/testing/stored-captures';
import { getRun } from './get-run';
import { countSkillRuns, listSkillRuns } from './list-skill-runs';
import { queuePairAgain, queueResume, queueVersionRun } from './queue-again';
import { runVariant } from './run-variant';

useTestDatabase();
const ws = useBenchmarkWorkspace();

async function twoVersions() {
  ws.provider.script = followsSkill;
  ws.write({ skills: SKILLS, prompts: questions(2) });
  const first = await ws.run();
  ws.writeSkill('Botch Question 2.');
  const second = await ws.run({ confirm: false });
  return { first, second, ids: { baseline: first.id, candidate: second.id } };
}

describe('running again', () => {
  it('repeats both sides with more trials, and leaves the history as it was', async () => {
    const { first, ids } = await twoVersions();
    const queued = await getRun(ws.actor, await queuePairAgain(ws.actor, ids, { trials: 3 }));
    await executeAndCompare(ws.actor, queued.baseline_id ?? '');
    expect(await executeAndCompare(ws.actor, queued.id)).toMatchObject({
      verdict: 'regressed',
      baseline: { skills: [{ version: 1 }] },
      prompts: [{ id: 'q2', baseline: { passed: 3 }, candidate: { passed: 0, trials: 3 } }, { id: 'q1' }],
    });
    expect(await getBenchmarkHistory(ws.actor, first.benchmark_id ?? '')).toHaveLength(2);
  });

  it('runs a stored version in place of the one on disk', async () => {
    const { first, second } = await twoVersions();
    const id = await queueVersionRun(ws.actor, second.id, first.skills[0]?.version_id ?? '');
    await executeAndCompare(ws.actor, id);
    const [newest] = await listSkillRuns(ws.actor, { team: ws.actor.team, name: 'guide' });
    expect(newest).toMatchObject({ id, score: 100, variant: 'guide v1', baseline_id: second.id });
  });

  it('resumes under a higher cap', async () => {
    ws.write({ prompts: questions(4), concurrency: 1, max_cost_usd: 0.015 });
    const { id, status } = await ws.run();
    expect(status).toBe('incomplete');
    await queueResume(ws.actor, id, { max_cost_usd: 5 });
    await executeAndCompare(ws.actor, id);
    expect(await getRun(ws.actor, id)).toMatchObject({ status: 'complete', trials: 4 });
  });

  it("refuses a proposal's run, a viewer and a number of trials that makes no sense", async () => {
    const { second, ids } = await twoVersions();
    const { run } = await runVariant(ws.actor, { run: second.id, purpose: 'candidate' });
    await expect(queuePairAgain(ws.actor, { ...ids, candidate: run.id }, {})).rejects.toThrow('tested a proposal');
    const viewer = { ...ws.actor, roles: { [ws.actor.team]: 'viewer' as const } };
    await expect(queuePairAgain(viewer, ids, {})).rejects.toMatchObject({ code: 'forbidden' });
    await expect(queuePairAgain(ws.actor, ids, { trials: 0 })).rejects.toMatchObject({ code: 'invalid' });
  });
});

describe('what the pages read', () => {
  it('counts and charts every run, past a thousand', async () => {
    const { first } = await twoVersions();
    await pg()`
      insert into runs (team, name, benchmark_id, origin, variant, skills, summary, summary_revision, created_at)
      select team, 'beside-' || number, benchmark_id, origin, 'other', skills, summary, 0, created_at + interval '1 second'
      from runs, generate_series(1, 1001) as number where id = ${first.id}`;
    const counts = await countSkillRuns(ws.actor, { team: ws.actor.team, name: 'guide' });
    expect(counts.get(first.skills[0]?.version_id ?? '')).toBe(1002);
    expect(await getBenchmarkHistory(ws.actor, first.benchmark_id ?? '', { variants: true })).toHaveLength(1003);
  });

  it('is the standing and the grid, for the own team only', async () => {
    const { first, second } = await twoVersions();
    expect(await listStandings(ws.actor)).toMatchObject([
      { trend: [100, second.score], judged: { id: second.id }, outcome: { baseline_id: first.id } },
    ]);
    expect(await getPromptGrid(ws.actor, [first, second])).toMatchObject({
      rows: [{ id: 'q2', text: 'Question 2', cells: [{ passed: 1 }, { passed: 0, trials: 1 }] }, { id: 'q1' }],
      counts: { all: 2, failing: 1, changed: 1, flaky: 0 },
    });
    expect((await getPromptGrid(ws.actor, [second, first], { show: 'failing' })).rows).toEqual([]);
    expect((await getPromptGrid(ws.actor, [first, second], { q: 'question 1' })).rows).toMatchObject([{ id: 'q1' }]);
    expect((await getPromptGrid(teamActor(), [first, second])).rows).toEqual([]);
    expect(await listSkillRuns(teamActor(), { team: ws.actor.team, name: 'guide' })).toEqual([]);
  });
});
