import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { getBenchmarkHistory } from '@/services/history/benchmark-history';
import { getBenchmark, listBenchmarks } from '@/services/history/list-benchmarks';
import { pinBaseline, unpinBaseline } from '@/services/history/pin-baseline';
import { setPrice } from '@/services/prices/change-price';
import { rescoreRun } from '@/services/running/rescore-run';
import { listRuns } from '@/services/runs/list-runs';
import { queueRun } from '@/services/runs/queue-run';
import { fireSchedules, syncFileSchedules } from '@/services/schedules/fire-schedules';
import { setSchedule } from '@/services/schedules/set-schedule';
import { questions, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';

useTestDatabase();
const ws = useBenchmarkWorkspace();

describe('a benchmark', () => {
  it('is listed before its first run, and keeps its id and history through edits', async () => {
    ws.write({ prompts: questions(1) });
    writeFileSync(join(ws.folder, 'broken.yaml'), 'model: m\nprompts: []');
    const [broken, listed] = await listBenchmarks(ws.actor);
    expect(broken).toMatchObject({
      path: 'broken.yaml',
      file: { problem: expect.stringContaining('at least one prompt') },
    });
    expect(listed).toMatchObject({ name: 'shop', path: 'benchmark.yaml', runs: 0, latest: null, file: { prompts: 1 } });

    const first = await ws.run();
    ws.write({ project: 'store', prompts: questions(2) });
    const second = await ws.run({ models: ['mock/small', 'mock/large'] });
    expect(await getBenchmark(ws.actor, listed.id)).toMatchObject({
      name: 'store',
      runs: 2,
      latest: { id: second.id },
    });
    expect(await getBenchmarkHistory(ws.actor, listed.id)).toMatchObject([
      { id: first.id },
      { id: second.id, baseline_id: first.id },
    ]);
    expect(await getBenchmarkHistory(ws.actor, listed.id, { variants: true })).toHaveLength(3);
    expect(await getBenchmarkHistory(teamActor(), listed.id)).toEqual([]);
  });

  it('has its runs compared with the pinned baseline while there is one', async () => {
    ws.write({ prompts: questions(1) });
    const first = await ws.run();
    await ws.run();
    await pinBaseline(ws.actor, first.id);
    const third = await ws.run();
    await unpinBaseline(ws.actor, first.benchmark_id);
    expect([third.baseline_id, (await ws.run()).baseline_id]).toEqual([first.id, third.id]);
  });

  it.each([
    [() => '../benchmark.yaml', 'inside the workspace'],
    [(outside) => outside, 'inside the workspace'],
    [() => 'link.yaml', 'inside the workspace'],
    [() => 'skillgauge.yaml', 'not a benchmark'],
    [() => 'missing.yaml', 'no file'],
    [() => 'nul\0.yaml', 'no file'],
  ])('cannot be queued by a path that is not a benchmark of the workspace (%#)', async (pathOf, message) => {
    ws.write({ prompts: questions(1) });
    const outside = join(tempFolder({ 'benchmark.yaml': readFileSync(ws.file) }), 'benchmark.yaml');
    symlinkSync(outside, join(ws.folder, 'link.yaml'));
    await expect(queueRun(ws.actor, { benchmark: pathOf(outside) })).rejects.toThrow(message);
  });
});

describe('imported runs', () => {
  const line = (run: string, prompt: string, passed: boolean, fields = {}) =>
    chatRecord({
      run,
      prompt,
      project: 'desk',
      assertions: [{ type: 'reward', passed }],
      skills: [{ name: 'desk', version: 'v3' }],
      ...fields,
    });

  it('form a history by project, and stay right as lines and prices arrive', async () => {
    const unpriced = { replyModel: `model-of-${ws.actor.team}` };
    await storedIds(ws.actor, [line('monday', 'a', true, unpriced)]);
    expect((await listRuns(ws.actor)).items).toMatchObject([
      { score: 100, passed: true, cost_usd: null, skills: [{ name: 'desk', version: 3 }] },
    ]);

    await storedIds(ws.actor, [line('monday', 'b', false, unpriced), line('tuesday', 'a', true, { errored: 'Down' })]);
    await setPrice(LOCAL_ACTOR, unpriced.replyModel, { input: 100, output: 0 });
    const [benchmark] = await listBenchmarks(ws.actor);
    expect(benchmark).toMatchObject({ name: 'desk', path: null, runs: 2 });
    expect(await getBenchmarkHistory(ws.actor, benchmark.id)).toMatchObject([
      { name: 'monday', score: 50, cost_usd: 0.02, status: 'complete' },
      { name: 'tuesday', score: null, status: 'incomplete' },
    ]);
    await expect(rescoreRun(ws.actor, 'monday')).rejects.toThrow('results only');
  });

  it('are paged without gaps, even when they share a moment', async () => {
    await storedIds(
      ws.actor,
      ['a', 'b', 'c'].map((run) => line(run, 'p', true, { timestamp: '2027-01-01T00:00:00Z' })),
    );
    const first = await listRuns(ws.actor, { limit: 2 });
    const second = await listRuns(ws.actor, { limit: 2, cursor: first.next_cursor });
    expect([...first.items, ...second.items].map(({ name }) => name)).toEqual(['c', 'b', 'a']);
    expect(second.next_cursor).toBeNull();
  });
});

describe('a schedule', () => {
  it('fires once however many workers look, and not over its own last run', async () => {
    ws.write({ prompts: questions(1) });
    const [{ id }] = await listBenchmarks(ws.actor);
    await setSchedule(ws.actor, id, { cron: '0 6 * * *', time_zone: 'Asia/Kathmandu' });
    const due = new Date((await getBenchmark(ws.actor, id)).schedule.next_run_at);
    expect(due.toISOString()).toContain('T00:15:00');

    await fireSchedules(LOCAL_ACTOR, new Date(+due - 1));
    expect((await listRuns(ws.actor)).items).toEqual([]);
    await Promise.all([1, 2, 3].map(() => fireSchedules(LOCAL_ACTOR, due)));
    await fireSchedules(LOCAL_ACTOR, new Date(+due + 86_400_000));
    expect((await listRuns(ws.actor)).items).toMatchObject([{ status: 'queued', started_by: 'schedule' }]);
    expect((await getBenchmark(ws.actor, id)).schedule.error).toContain('had not finished');
  });

  it("follows the file's own, until a person sets another", async () => {
    const scheduleAfter = async (schedule) => {
      ws.write({ prompts: questions(1), schedule });
      await syncFileSchedules(LOCAL_ACTOR);
      return (await getBenchmark(ws.actor, benchmark_id)).schedule?.cron;
    };
    ws.write({ prompts: questions(1) });
    const { benchmark_id } = await ws.run();
    expect(await scheduleAfter('0 1 * * *')).toBe('0 1 * * *');
    expect(await scheduleAfter(undefined)).toBeUndefined();
    await setSchedule(ws.actor, benchmark_id, { cron: '0 2 * * *' });
    expect(await scheduleAfter('0 3 * * *')).toBe('0 2 * * *');
  });

  it.each([{ cron: '* * * * * *' }, { cron: '61 * * * *' }, { cron: '0 6 * * *', time_zone: 'Mars/Base' }])(
    'refuses %j',
    async (schedule) => {
      ws.write({ prompts: questions(1) });
      const [{ id }] = await listBenchmarks(ws.actor);
      await expect(setSchedule(ws.actor, id, schedule)).rejects.toMatchObject({ code: 'invalid' });
    },
  );
});
