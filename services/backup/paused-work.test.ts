import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { deliverAlerts } from '@/services/alerts/deliver-alerts';
import { raise } from '@/services/alerts/raise-alerts';
import { queueConfirmation, workQueuedConfirmation } from '@/services/comparisons/queue-confirmation';
import { getBenchmark } from '@/services/history/list-benchmarks';
import { queueLoop, workQueuedLoop } from '@/services/loops/queue-loop';
import { queueProposal, workQueuedProposal } from '@/services/proposals/queue-proposal';
import { queueCheck, workQueuedCheck } from '@/services/routing/queue-check';
import { runBenchmark } from '@/services/running/run-benchmark';
import { queueRun } from '@/services/runs/queue-run';
import { readyRuns } from '@/services/runs/ready-runs';
import { fireSchedules, syncFileSchedules } from '@/services/schedules/fire-schedules';
import { setSchedule } from '@/services/schedules/set-schedule';
import { useTestDatabase } from '@/testing/database';
import { startMockProvider } from '@/testing/mock-provider';
import { runCli } from '@/testing/run-cli';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { backUp } from './back-up';
import { countPaused, resumePaused } from './paused-work';
import { restore } from './restore';

const database = useTestDatabase();
const provider = await startMockProvider();
afterAll(() => provider.close());

const benchmarkOf = (more = {}) =>
  JSON.stringify({
    model: 'mock/small',
    skills: [{ path: 'SKILL.md' }],
    prompts: [{ text: 'Where is it?', asserts: [{ type: 'response_contains', value: 'fine' }] }],
    ...more,
  });

test('nothing in a restored backup starts until a person resumes it, while new work does', async () => {
  const root = tempFolder({
    'SKILL.md': '---\nname: orders\ndescription: Finds orders.\n---\nLook.\n',
    'b.yaml': benchmarkOf(),
    'skillgauge.yaml': JSON.stringify({
      providers: { mock: { base_url: provider.url } },
      alerts: { webhook: { url: 'http://127.0.0.1:9', secret_env: 'HOOK_SECRET' } },
    }),
  });
  process.env.SKILLGAUGE_WORKSPACE = root;
  const shop = teamActor('member', 'shop');
  const run = () => runBenchmark(shop, { file: join(root, 'b.yaml') });
  const [first, second] = [await run(), await run()];
  const benchmark_id = first.benchmark_id as string;
  await setSchedule(shop, benchmark_id, { cron: '0 3 * * *' });
  await pg()`update benchmarks set next_run_at = now() - interval '1 day'`;
  const queued = await queueRun(shop, { benchmark: 'b.yaml' });
  const loop = await queueLoop(shop, { benchmark: 'b.yaml' });
  const proposal = await queueProposal(shop, { run: second.id });
  await queueConfirmation(shop, { baseline: first.id, candidate: second.id });
  await queueCheck(shop, { path: 'b.yaml' });
  await raise([{ team: 'shop', kind: 'bloat', subject: 'a', title: 'Title', text: 'Text', path: '/' }]);
  const { file } = await backUp(LOCAL_ACTOR, join(tempFolder(), 'backup'));
  writeFileSync(join(root, 'nightly.yaml'), benchmarkOf({ schedule: '* * * * *' }));
  await restore(LOCAL_ACTOR, file, { replace: true });

  // Jobs that were in the queue before the restore still reach a worker.
  const { signal } = new AbortController();
  await syncFileSchedules(LOCAL_ACTOR);
  await fireSchedules(LOCAL_ACTOR, new Date(Date.now() + 120_000));
  await workQueuedLoop(LOCAL_ACTOR, loop.id, signal);
  await workQueuedProposal(LOCAL_ACTOR, proposal.id, signal);
  await workQueuedConfirmation(LOCAL_ACTOR, { baseline_id: first.id, candidate_id: second.id }, signal);
  await workQueuedCheck(LOCAL_ACTOR, { benchmark_id, confirm: false }, signal);
  await deliverAlerts(LOCAL_ACTOR);
  expect(await readyRuns()).toEqual([]);
  expect([...(await pg()`select attempts from alerts`)]).toEqual([{ attempts: 0 }]);
  const each = { schedule: 1, run: 1, loop: 1, proposal: 1, confirmation: 1, check: 1, alert: 1 };
  expect(await countPaused(LOCAL_ACTOR)).toEqual({ ...each, schedule: 2 });
  expect((await getBenchmark(shop, benchmark_id)).schedule).toMatchObject({ paused: true, next_run_at: null });

  const fresh = await queueRun(shop, { benchmark: 'b.yaml', against: second.id });
  expect(await readyRuns()).toMatchObject([{ run_id: fresh.id }]);

  await expect(resumePaused(teamActor('viewer', 'shop'))).rejects.toMatchObject({ code: 'forbidden' });
  expect(await resumePaused(teamActor())).toEqual({});
  expect(await resumePaused(shop)).toEqual(each);
  await fireSchedules(LOCAL_ACTOR);
  expect(await readyRuns()).toMatchObject([{ run_id: queued.id }, { run_id: fresh.id }]);
  await deliverAlerts(LOCAL_ACTOR);
  expect([...(await pg()`select attempts from alerts`)]).toEqual([{ attempts: 1 }]);

  const { stdout } = await runCli(['resume'], { env: { DATABASE_URL: database.url } });
  expect([stdout, await countPaused(LOCAL_ACTOR)]).toEqual(['Resumed 1 schedule.\n', {}]);
});
