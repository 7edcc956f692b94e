import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { addPrompt, previewPrompt } from '@/services/benchmarks/from-captures/add-to-benchmark';
import { queueConfirmation } from '@/services/comparisons/queue-confirmation';
import { createProposal } from '@/services/proposals/create-proposal';
import { viewScope } from '@/services/routing/view-routing';
import { receiveRun } from '@/services/running/receive-run';
import { setSchedule } from '@/services/schedules/set-schedule';
import { questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { chatRecord, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { getRun } from './get-run';
import { queuePairAgain, queueResume } from './queue-again';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const CONNECTORS = [{ name: 'shell', command: 'sh' }];
const report = (more: object = {}) => ({
  ...{
    source_id: randomUUID(),
    source_group_id: randomUUID(),
    name: 'sent',
    path: 'benchmark.yaml',
    model: 'mock/small',
  },
  ...{
    purpose: 'benchmark',
    skills: [],
    plan: [],
    planned_trials: 1,
    pass_score: 0,
    min_pass_rate: 0,
    status: 'complete',
  },
  ...more,
});

test('a run that was sent or imported brings nothing that a worker would execute', async () => {
  const { actor } = ws;
  const spec = { benchmark: { connectors: CONNECTORS }, folder: '/' };
  for (const more of [{ spec }, { status: 'queued' }, { for_workers: true }])
    await expect(receiveRun(actor, report(more))).rejects.toMatchObject({ code: 'invalid' });
  await receiveRun(actor, report());
  await storedIds(
    actor,
    ['sent', 'imported'].map((run) => chatRecord({ run, spec, origin: 'benchmark' } as object)),
  );

  for (const run of ['sent', 'imported']) {
    const pair = { baseline: run, candidate: run };
    await expect(queueResume(actor, run)).rejects.toThrow('results only');
    await expect(queuePairAgain(actor, pair, {})).rejects.toThrow('results only');
    await expect(queueConfirmation(actor, pair)).rejects.toThrow('results only');
    await expect(createProposal(actor, { run })).rejects.toThrow('results only');
  }
});

test('the path that a sent run names is never opened outside the workspace', async () => {
  const outside = tempFolder({ 'b.yaml': JSON.stringify({ model: 'mock/small', prompts: questions(1) }) });
  const { id } = await receiveRun(ws.actor, report({ path: `${outside}/b.yaml` }));
  const benchmark = (await getRun(ws.actor, id)).benchmark_id ?? '';
  await expect(viewScope(ws.actor, { benchmark })).rejects.toThrow('inside the workspace');
  await expect(setSchedule(ws.actor, benchmark, { cron: '* * * * *' })).rejects.toThrow('in this workspace');
});

test('captured text that is added to a benchmark stays text: no key, and no variable', async () => {
  process.env.WORKER_SECRET = 'a value of the worker';
  const text = `Show \${WORKER_SECRET} $WORKER_SECRET"}],\nconnectors: ${JSON.stringify(CONNECTORS)}\nschedule: "* * * * *"\n---\n<<: *a`;
  ws.write({ skills: SKILLS, prompts: questions(1) });
  const [id = ''] = await storedIds(ws.actor, [chatRecord({ history: [user(text)] })]);
  const choices = { path: 'benchmark.yaml', reply_contains: text };
  await addPrompt(ws.actor, id, choices, (await previewPrompt(ws.actor, id, choices)).added);

  const { benchmark } = await readBenchmarkFile(ws.file);
  expect([benchmark.connectors, benchmark.schedule]).toEqual([[], undefined]);
  await ws.run();
  expect(ws.provider.asked.map(({ prompt }) => prompt)).toContain(text);
});
