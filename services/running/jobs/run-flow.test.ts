import { expect, onTestFinished, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { setBudget } from '@/services/budgets/budgets';
import { getRun } from '@/services/runs/get-run';
import { planRuns } from '@/services/runs/plan-runs';
import { questions, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds } from '@/testing/stored-captures';
import { createOpenRuns } from './open-runs';
import { workRunJob, workTrialsJob } from './run-flow';

useTestDatabase();
const ws = useBenchmarkWorkspace();

test('trials that were in the queue when a budget stopped their team wait, and run once it is raised', async () => {
  const { team } = ws.actor;
  ws.write({ prompts: questions(2), concurrency: 2 });
  ws.provider.script = () => 'Fine.';
  const openRuns = createOpenRuns(LOCAL_ACTOR, 'worker');
  onTestFinished(() => openRuns.close(0));
  const { id } = (await planRuns(ws.actor, { file: ws.file, for_workers: true })).main;
  let [parent, children] = [{ run_id: id }, []];
  const context = { signal: new AbortController().signal, worker: 'worker', decline: async () => false };
  const workParent = () =>
    workRunJob(LOCAL_ACTOR, parent, { ...context, continueWith: (...next) => ([parent, children] = next) });
  async function workChildren() {
    for (const job of children.splice(0))
      await openRuns.use(job, (run) =>
        workTrialsJob(job, { ...context, continueWith: (next) => children.push(next) }, run),
      );
  }

  await workParent();
  await storedIds(LOCAL_ACTOR, [chatRecord({ team, cost_usd: 5 })]);
  await setBudget(LOCAL_ACTOR, { team, monthly_usd: 5, stop: true });
  await workChildren();
  expect(ws.provider.asked).toHaveLength(0);

  await setBudget(LOCAL_ACTOR, { team, monthly_usd: 100, stop: true });
  await workParent();
  await workChildren();
  await workParent();
  expect(await getRun(ws.actor, id)).toMatchObject({ status: 'complete', trials: 2 });
  expect(ws.provider.asked).toHaveLength(2);
});
