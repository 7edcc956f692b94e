import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { writableBenchmark } from '@/services/benchmarks/from-captures/writable-benchmark';
import { queueConfirmation } from '@/services/comparisons/queue-confirmation';
import { getBenchmark } from '@/services/history/list-benchmarks';
import { queueLoop } from '@/services/loops/queue-loop';
import { queueProposal } from '@/services/proposals/queue-proposal';
import { queueCheck } from '@/services/routing/queue-check';
import { runBenchmark } from '@/services/running/run-benchmark';
import { queuePairAgain, queueResume } from '@/services/runs/queue-again';
import { queueRun } from '@/services/runs/queue-run';
import { fireSchedules } from '@/services/schedules/fire-schedules';
import { setSchedule } from '@/services/schedules/set-schedule';
import { restoreVersion } from '@/services/skills/restore-version';
import { syncWorkspace } from '@/services/skills/sync-workspace';
import { useTestDatabase } from '@/testing/database';
import { startMockProvider } from '@/testing/mock-provider';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { createKey } from './keys';

useTestDatabase();
const provider = await startMockProvider();
afterAll(() => provider.close());

const shop = teamActor('member', 'shop');
const FILE = 'orders/benchmark.yaml';
const skillText = (body: string) => `---\nname: orders\ndescription: Finds orders.\n---\n${body}\n`;
const benchmarkOf = (more: object) =>
  JSON.stringify({
    model: 'mock/small',
    skills: [{ path: 'SKILL.md' }],
    prompts: [{ text: 'Where is it?', asserts: [{ type: 'response_contains', value: 'fine' }] }],
    ...more,
  });
let root: string;
const write = (path: string, text: string) => writeFileSync(join(root, path), text);
const declare = (teams: object) =>
  write('skillgauge.yaml', JSON.stringify({ providers: { mock: { base_url: provider.url } }, teams }));
const addSecondTeam = () => createKey(LOCAL_ACTOR, { team: 'support' });

beforeEach(async () => {
  await pg()`set client_min_messages = warning; truncate teams, runs, skills, skill_versions cascade`.simple();
  root = tempFolder({
    'orders/SKILL.md': skillText('One.'),
    [FILE]: benchmarkOf({ skills: [{ path: 'SKILL.md', env: ['ORDERS_KEY'] }] }),
  });
  Object.assign(process.env, { SKILLGAUGE_WORKSPACE: root, ORDERS_KEY: 'dummy-key' });
  declare({});
  await createKey(LOCAL_ACTOR, { team: 'shop' });
  await syncWorkspace(LOCAL_ACTOR);
});

test("a benchmark with variables is the only team's, and with a second team needs an owner, by every way in", async () => {
  const run = () => runBenchmark(shop, { file: join(root, FILE) });
  const [first, { id, benchmark_id }] = [await run(), await run()];
  const pair = { baseline: first.id, candidate: id };
  await setSchedule(shop, benchmark_id as string, { cron: '0 3 * * *' });
  write('orders/SKILL.md', skillText('Two.'));
  await syncWorkspace(LOCAL_ACTOR);
  await addSecondTeam();

  const ways: Record<string, (actor: Actor) => Promise<unknown>> = {
    run: (actor) => queueRun(actor, { benchmark: FILE }),
    loop: (actor) => queueLoop(actor, { benchmark: FILE }),
    check: (actor) => queueCheck(actor, { path: FILE }),
    proposal: (actor) => queueProposal(actor, { run: id }),
    again: (actor) => queuePairAgain(actor, pair, {}),
    resume: (actor) => queueResume(actor, id),
    confirmation: (actor) => queueConfirmation(actor, pair),
    schedule: (actor) => setSchedule(actor, benchmark_id as string, { cron: '0 4 * * *' }),
    prompt: (actor) => writableBenchmark(actor, 'shop', FILE),
    rewrite: (actor) => restoreVersion(actor, { name: 'orders', version: 1, team: 'shop' }),
  };
  for (const [name, way] of Object.entries(ways)) {
    await expect(way(shop), name).rejects.toThrow(/^No team owns orders.*teams: \{ "shop": \{ paths/);
  }
  await fireSchedules(LOCAL_ACTOR, new Date(Date.now() + 2 * 86_400_000));
  expect((await getBenchmark(shop, benchmark_id as string)).schedule?.error).toMatch(/^No team owns/);
  expect(await pg()`select from runs`).toHaveLength(2);
  expect(readFileSync(join(root, 'orders/SKILL.md'), 'utf8')).toContain('Two.');

  await ways.run?.({ ...shop, admin: true });
  await ways.run?.({ ...shop, roles: { shop: 'member', support: 'member' } });
  declare({ shop: { paths: ['orders'] } });
  for (const way of Object.values(ways)) await way(shop);
});

test.each([
  [{ connectors: { files: { command: 'true' } } }, 'No team owns'],
  [{ allow_hosts: ['intranet.example.com'] }, 'No team owns'],
  [{}, 'queued'],
])('with several teams, an unowned benchmark with %j is answered "%s"', async (more, answer) => {
  await addSecondTeam();
  write(FILE, benchmarkOf(more));
  expect(await queueRun(shop, { benchmark: FILE }).then(({ status }) => status, String)).toContain(answer);
});
