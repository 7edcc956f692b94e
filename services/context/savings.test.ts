import { describe, expect, onTestFinished, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { FindingQuery } from '@/core/captures/filters';
import { possibleSaving } from '@/core/context/findings/finding';
import type { CaptureRecord } from '@/core/records/record';
import { DAY_MS } from '@/core/time/time';
import { getCosts } from '@/services/costs/get-costs';
import { removePrice, setPrice } from '@/services/prices/change-price';
import {
  agentTraffic,
  type Habits,
  issueList,
  OWN_TOOLS,
  prose,
  SYSTEM,
  sampleServer,
  startingDaysAgo,
} from '@/testing/agent-traffic';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { getFindings } from './get-findings';

useTestDatabase();

const tools = [...OWN_TOOLS, ...sampleServer('calendar', 8)];
const NOTE = prose(73, 20_000);
const callsBoth: Habits['call'] = ({ turn }) => (turn === 0 ? 'mcp__calendar__action2' : 'mcp__shop__action0');
const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();

const traffic = (project: string, days: number, habits: Habits) =>
  startingDaysAgo(days, agentTraffic(habits)).map((record) => ({
    ...record,
    project,
    session: `${project} ${record.session}`,
  }));

async function stored(...records: CaptureRecord[][]) {
  const actor = teamActor();
  await storedIds(actor, records.flat());
  const spent = (await getCosts(actor, { from: daysAgo(30) })).total.cost_usd ?? 0;
  return { spent, audit: (query?: FindingQuery) => getFindings(actor, query), actor };
}

describe('a monthly saving', () => {
  test('is nothing for one day of traffic seven months ago, which ranks below what goes on', async () => {
    const { audit } = await stored(
      traffic('old', 210, { days: 1, perDay: 12, tools: [...OWN_TOOLS, ...sampleServer('archive', 60)] }),
      traffic('new', 6, { tools }),
    );
    const [first, second] = (await audit()).items;
    expect(first).toMatchObject({ name: 'calendar', cost_usd: expect.closeTo(first?.spent_usd ?? 0, 9) });
    expect(second).toMatchObject({ name: 'archive', cost_usd: 0 });
    expect(second?.spent_usd).toBeGreaterThan(first?.spent_usd ?? 0);
    expect((await audit({ to: daysAgo(200) })).items).toMatchObject([
      { cost_usd: expect.closeTo(second?.spent_usd ?? 0, 9) },
    ]);
  });

  test.each<[string, Habits, Partial<CaptureRecord>]>([
    ['one busy day', { days: 1, perDay: 12, tools }, {}],
    ['calls that were billed below the list price', { days: 1, perDay: 12, tools }, { cost_usd: 0.00001 }],
    ['large results', { days: 1, perDay: 6, result: ({ conversation }) => issueList(conversation) }, {}],
  ])('is less than was spent, after %s', async (_, habits, fields) => {
    const { spent, audit } = await stored(traffic('desk', 2, habits).map((record) => ({ ...record, ...fields })));
    const { items, recent_spent_usd } = await audit();
    expect(recent_spent_usd).toBeCloseTo(spent, 9);
    expect(possibleSaving(items)).toBeGreaterThan(0);
    expect(possibleSaving(items)).toBeLessThan(spent);
  });

  test('follows a new price at once, as it would in a process that had not read the captures yet', async () => {
    const { audit, actor } = await stored(traffic('desk', 2, { days: 1, perDay: 12, tools }));
    const before = possibleSaving((await audit()).items);
    const model = (await getCosts(actor, { group_by: ['model'] })).rows[0]?.model ?? '';
    await setPrice(LOCAL_ACTOR, model, { input: 0.0001, output: 0.0001 });
    onTestFinished(async () => void (await removePrice(LOCAL_ACTOR, model)));
    expect(possibleSaving((await audit()).items)).toBeLessThan(before / 10);
  });

  test('counts a new text as if it had been there all month, and a removed one not at all', async () => {
    const during = (from: number, to: number): Habits => ({
      days: 20,
      turns: 1,
      system: ({ day }) => (day >= from && day < to ? SYSTEM + NOTE : SYSTEM),
    });
    const added = await stored(traffic('desk', 20, during(18, 20)));
    const [note] = (await added.audit()).items;
    expect(note?.cost_usd).toBeGreaterThan(3 * (note?.spent_usd ?? 0));
    expect(note?.cost_usd).toBeLessThan(added.spent);
    const removed = await stored(traffic('desk', 20, during(5, 12)));
    expect((await removed.audit()).items).toMatchObject([{ kind: 'bloat', cost_usd: 0 }]);
  });

  test('is the same whatever the start of the range, and in a sample too', async () => {
    const system: Habits['system'] = ({ day }) => (day >= 5 ? SYSTEM + NOTE : SYSTEM);
    const { actor } = await stored(traffic('desk', 80, { days: 80, perDay: 2, turns: 1, tools, system }));
    const savings = async (days: number | null, captures: number) =>
      (await getFindings(actor, days ? { from: daysAgo(days) } : {}, { budget: { captures, tokens: 1e9 } })).items.map(
        ({ id, cost_usd }) => [id, cost_usd],
      );
    const whole = await savings(null, 4000);
    expect(whole).toHaveLength(2);
    for (const days of [3, 30, 60]) expect(await savings(days, 4000)).toEqual(whole);
    for (const days of [7, 30]) expect(await savings(days, 60)).toEqual(await savings(null, 60));
  });
});

describe('a server is unused', () => {
  test('in a project that never calls it, though another does', async () => {
    const { actor } = await stored(
      traffic('diary', 6, { tools, call: callsBoth, perDay: 20 }),
      traffic('desk', 6, { tools, perDay: 10 }),
      traffic('tiny', 6, { tools, days: 1, perDay: 1 }),
    );
    const expected = [{ name: 'calendar', project: 'desk', summary: expect.stringContaining('This is about desk,') }];
    expect((await getFindings(actor)).items).toMatchObject(expected);
    expect((await getFindings(actor, {}, { budget: { captures: 200, tokens: 1e9 } })).items).toMatchObject(expected);
  });

  test.each([
    ['in separate conversations', { days: 90, perDay: 1, turns: 1 }],
    ['in one chat that goes on resending the call', { days: 1, perDay: 1, turns: 45 }],
  ])('from its last call, if that was months ago, %s', async (_, habits) => {
    const call: Habits['call'] = (at) => (at.day + at.turn < 2 ? 'mcp__calendar__action2' : 'mcp__shop__action0');
    const all = agentTraffic({ tools, call, ...habits });
    const spread = all.map((record, index) => ({ ...record, timestamp: daysAgo(90 * (1 - index / all.length)) }));
    expect((await (await stored(spread)).audit()).items).toMatchObject([
      { name: 'calendar', calls: all.length - 3, summary: expect.stringContaining('over 30 days') },
    ]);
  });
});
