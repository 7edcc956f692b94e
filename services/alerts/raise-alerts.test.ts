import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatUsd } from '@/core/format/money';
import { DAY_MS } from '@/core/time/time';
import { getFindings } from '@/services/context/get-findings';
import { approveProposal } from '@/services/proposals/decide-proposal';
import { getProposal } from '@/services/proposals/get-proposal';
import { propose } from '@/services/proposals/propose';
import { runBenchmark } from '@/services/running/run-benchmark';
import { agentTraffic, FIRST_DAY, prose, SYSTEM } from '@/testing/agent-traffic';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { openTiny, TINY_SKILL } from '@/testing/tiny-benchmark';
import { useWorkshop } from '@/testing/workshop';
import { listAlerts } from './list-alerts';
import { raiseAlerts } from './raise-alerts';
import { raiseBloatAlerts } from './raise-bloat-alerts';

useTestDatabase();
const workshop = useWorkshop();

test('a proposal has an alert while it waits, and a regression gets one', async () => {
  const { actor, run, file, root } = openTiny(workshop);
  const open = async () => {
    await raiseAlerts(LOCAL_ACTOR);
    return (await listAlerts(actor, {})).items;
  };
  const { id } = await propose(actor, { run: (await run()).id });
  expect(await open()).toMatchObject([{ kind: 'proposal', path: `/proposals/${id}` }]);
  writeFileSync(file, `${TINY_SKILL}\nA colleague's sentence.\n`);
  expect(await getProposal(actor, id)).toMatchObject({ status: 'stale' });
  expect(await open()).toEqual([]);
  writeFileSync(file, TINY_SKILL);
  await run();
  expect(await getProposal(actor, id)).toMatchObject({ status: 'pending' });
  expect(await open()).toMatchObject([{ kind: 'proposal', path: `/proposals/${id}` }]);
  await approveProposal(actor, id);
  await run();
  expect(await open()).toEqual([]);

  writeFileSync(file, TINY_SKILL);
  const worse = await runBenchmark(actor, { file: join(root, 'benchmark.yaml') });
  await open();
  expect(await open()).toMatchObject([
    { kind: 'regression', text: expect.stringContaining('Regressed'), path: expect.stringContaining(worse.id) },
  ]);
});

test('an imported run that regressed raises its alert though nobody has looked at it', async () => {
  const actor = teamActor();
  for (const [run, passed, age] of [
    ['before', true, 2],
    ['after', false, 1],
  ]) {
    const line = {
      run,
      timestamp: new Date(Date.now() - age * DAY_MS).toISOString(),
      assertions: [{ type: 'check', passed }],
    };
    await storedIds(
      actor,
      Array.from({ length: 9 }, (_, index) => chatRecord({ ...line, prompt: `p${index}` })),
    );
  }
  await raiseAlerts(LOCAL_ACTOR);
  expect((await listAlerts(actor, {})).items).toMatchObject([{ title: 'The run after regressed' }]);
});

test('new bloat is raised once as its traffic grows, and clean traffic raises nothing', async () => {
  const shift = Date.now() - 11 * DAY_MS - FIRST_DAY;
  const recent = (habits) =>
    agentTraffic(habits).map((record) => ({
      ...record,
      timestamp: new Date(Date.parse(record.timestamp) + shift).toISOString(),
    }));
  const note = prose(73, 73_000);
  const [bloated, clean] = [teamActor(), teamActor()];
  await storedIds(clean, recent({}));
  for (const days of [6, 9]) {
    await storedIds(bloated, recent({ days, system: ({ day }) => (day >= 3 ? SYSTEM + note : SYSTEM) }));
    await raiseBloatAlerts(LOCAL_ACTOR);
    const [{ cost_usd }] = (await getFindings(bloated)).items;
    expect((await listAlerts(bloated, {})).items).toMatchObject([
      { kind: 'bloat', text: expect.stringContaining(`${formatUsd(cost_usd)} a month`) },
    ]);
  }
  expect((await listAlerts(clean, {})).items).toEqual([]);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * DAY_MS });
  onTestFinished(() => vi.useRealTimers());
  await raiseBloatAlerts(LOCAL_ACTOR);
  expect((await listAlerts(bloated, {})).items).toEqual([]);
});
