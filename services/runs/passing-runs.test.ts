import { expect, it } from 'vitest';
import { junitReport } from '@/cli/reporters/run-junit';
import { markdownReport } from '@/cli/reporters/run-markdown';
import { gateOf } from '@/cli/running/gate';
import { loadRunResult } from '@/cli/running/run-result';
import { scoreCapture } from '@/core/captures/score';
import { listCaptures } from '@/services/captures/list-captures';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { executeLoop } from '@/services/loops/execute-loop';
import { getLoop } from '@/services/loops/get-loop';
import { openLoop } from '@/services/loops/open-loop';
import { propose } from '@/services/proposals/propose';
import { questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { storedIds } from '@/testing/stored-captures';
import { getRun } from './get-run';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const failing = async () => (await listCaptures(ws.actor, { failing: true })).items;
const calling = (name, input, reply = () => 'Fine.') => {
  ws.provider.script = (asked) => (asked.results.length === 0 ? { calls: [[name, input]] } : reply(asked));
};
const BROKEN_TOOL = [{ tool: 'lookup', error: 'It is down.' }];

it('passes 50 of 50 assertions with a full score, although the agent looked for an optional file', async () => {
  ws.write({ skills: SKILLS, prompts: questions(50), concurrency: 10 });
  calling('read_skill', { name: 'guide', file: 'overrides.md' });
  expect(await ws.run()).toMatchObject({ assertions_passed: 50, assertions_failed: 0, score: 100, passed: true });
  expect(await failing()).toEqual([]);
});

it('passes a run that recovers from a failed call, unless it sets a pass_score or has no assertion', async () => {
  calling('lookup', {});
  ws.write({ mocks: BROKEN_TOOL, prompts: questions(1) });
  const run = await ws.run();
  expect(run).toMatchObject({ score: 0, pass_score: 0, passed: true });
  expect(await failing()).toEqual([]);
  const result = await loadRunResult(run.id);
  expect(junitReport(result, gateOf(result, false))).toContain('failures="0" errors="0"');
  expect(markdownReport(result, gateOf(result, false))).toMatch(/^## ✅ Passed/);

  ws.write({ mocks: BROKEN_TOOL, prompts: questions(1), pass_score: 80 });
  expect((await ws.run()).passed).toBe(false);
  ws.write({ mocks: BROKEN_TOOL, prompts: [{ text: 'Hi' }] });
  expect(await ws.run()).toMatchObject({ pass_score: 80, passed: false });
  expect(await failing()).toHaveLength(1);
});

it('passes an imported run with an 8-second call, which establishes no change', async () => {
  const lines = (run, call, assertions = [{ type: 'response_contains', passed: true }]) =>
    Array.from({ length: 12 }, (_, n) => ({
      run,
      prompt: `q${n}`,
      assertions,
      tool_calls: [{ name: 'lookup', result: 'x', ...call }],
    }));
  await storedIds(ws.actor, [
    ...lines('quick', { duration_ms: 80 }),
    ...lines('slow', { duration_ms: 8000 }),
    ...lines('unchecked', { duration_ms: 8000 }, []),
    ...lines('optional', { name: 'read_skill', arguments: { name: 'guide', file: 'a.md' }, error: 'File not found' }),
  ]);
  expect(await getRun(ws.actor, 'slow')).toMatchObject({ score: expect.closeTo(75.9, 1), passed: true });
  expect(await getRun(ws.actor, 'unchecked')).toMatchObject({ pass_score: 80, passed: false });
  expect(await getRun(ws.actor, 'optional')).toMatchObject({ score: 100, passed: true });
  expect(await compareRuns(ws.actor, { baseline: 'quick', candidate: 'slow' })).toMatchObject({
    verdict: 'inconclusive',
    timing_only: true,
    score_established: false,
  });
});

it('shows the proposer the trial that failed, and none that only met a failed call', async () => {
  ws.write({ skills: SKILLS, mocks: BROKEN_TOOL, prompts: questions(3).map((one) => ({ ...one, split: 'train' })) });
  calling('lookup', {}, ({ prompt }) => (prompt === 'Question 2' ? 'Botched.' : 'Fine.'));
  const run = await ws.run();
  ws.provider.script = () => 'Nothing to change.';
  await propose(ws.actor, { run: run.id });
  const request = JSON.stringify(ws.provider.asked.at(-1).body);
  expect(request.match(/Question \d/g)).toEqual(['Question 2']);
});

it('ends a loop before its first round when no trial fails', async () => {
  ws.write({ skills: SKILLS, mocks: BROKEN_TOOL, prompts: questions(6) });
  calling('lookup', {});
  const { id } = await openLoop(ws.actor, ws.file, {});
  await executeLoop(ws.actor, id);
  expect(await getLoop(ws.actor, id)).toMatchObject({ stop_reason: 'plateau', rounds: 0 });
});

it("takes a tool that was called under the client's name for called", () => {
  const tool_calls = [{ name: 'bash', client_name: 'Bash', own: true, result: '', error: 'Exit 1', duration_ms: 9000 }];
  const assertions = [
    { type: 'tool_called', tool: 'Bash', times: 2, passed: false },
    { type: 'regex', passed: true },
  ];
  expect(scoreCapture({ tool_calls, assertions })).toMatchObject({ score: 0.5, failure: { kind: 'assertion' } });
});
