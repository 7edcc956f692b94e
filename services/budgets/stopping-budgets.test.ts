import { afterEach, expect, test, vi } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { listAlerts } from '@/services/alerts/list-alerts';
import { raiseAlerts } from '@/services/alerts/raise-alerts';
import { listAudit } from '@/services/audit/list-audit';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { listBudgets, setBudget } from './budgets';
import { checkStoppingBudgets, gatewayBudgets, listStops } from './stopping-budgets';

useTestDatabase();
afterEach(() => vi.useRealTimers());

test("a stop counts the month of the budget's zone, and ends with it", async () => {
  const admin = teamActor('admin');
  const { team } = admin;
  const spend = (timestamp: string, cost_usd: number) => storedIds(admin, [chatRecord({ timestamp, cost_usd })]);
  async function stoppedUntil(now: string) {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(now) });
    const until = (await checkStoppingBudgets(0)).find((budget) => budget.team === team)?.stopped_until;
    expect((await listBudgets(admin)).items).toMatchObject([{ stopped: until !== null }]);
    return until;
  }
  await setBudget(admin, { team, monthly_usd: 0.3, tz: 'Asia/Kathmandu', stop: true });
  await spend('2026-02-28T18:14:00Z', 9);
  await spend('2026-02-28T18:15:00Z', 0.1);
  expect(await stoppedUntil('2026-03-20T00:00:00Z')).toBeNull();
  await spend('2026-03-19T00:00:00Z', 0.2);
  expect(await stoppedUntil('2026-03-31T18:14:59Z')).toBe('2026-03-31T18:15:00.000Z');
  expect(await stoppedUntil('2026-03-31T18:15:00Z')).toBeNull();
});

test("only a team's admin sets or lifts a stop, which is audited, and other teams do not learn of it", async () => {
  const admin = teamActor('admin');
  const { team } = admin;
  await storedIds(admin, [chatRecord({ cost_usd: 2 })]);
  await expect(setBudget(admin, { team, monthly_usd: 1, stop: 'no' })).rejects.toThrow('expected true or false');
  await setBudget(admin, { team, monthly_usd: 1, stop: true });
  await expect(setBudget(teamActor('member', team), { team, monthly_usd: 9 })).rejects.toMatchObject({
    code: 'forbidden',
  });
  expect((await listAudit(admin, {})).items).toMatchObject([{ action: 'budget.set', detail: { stop: true } }]);

  expect(await listStops(teamActor('viewer', team))).toMatchObject([{ team }]);
  expect(await gatewayBudgets(teamActor('ingest', team))).toMatchObject({ items: [{ team }], teams: [team] });
  expect(await listStops(teamActor('admin'))).toEqual([]);
  expect(await gatewayBudgets(teamActor('ingest'))).toMatchObject({ items: [], teams: [] });
});

test('a stop raises one alert, and calls with no price another, until their cause has gone', async () => {
  const admin = teamActor('admin');
  const { team } = admin;
  async function open() {
    await raiseAlerts(LOCAL_ACTOR);
    const { items } = await listAlerts(admin, {});
    return items.flatMap(({ title, closed_at }) => (closed_at ? [] : title.replace(/ for \w+ \d+/, ''))).sort();
  }
  await storedIds(admin, [chatRecord({ cost_usd: 2 }), chatRecord({ replyModel: 'house-model' })]);
  const unpriced = 'Calls with no price do not count towards the budget';
  await setBudget(admin, { team, monthly_usd: 1, stop: true });
  await open();
  expect(await open()).toEqual([unpriced, 'The budget is spent, and model calls are stopped']);
  await setBudget(admin, { team, monthly_usd: 10, stop: true });
  expect(await open()).toEqual([unpriced]);
  await setBudget(admin, { team, monthly_usd: 1 });
  expect(await open()).toEqual(['Spend has reached 100% of the budget']);
});
