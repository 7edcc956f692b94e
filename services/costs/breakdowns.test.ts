import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { COST_GROUPS } from '@/core/captures/views';
import { capturesBehind } from '@/core/costs/captures-behind';
import { listCaptures } from '@/services/captures/list-captures';
import { callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { exportCosts, getCosts } from './get-costs';
import { mostExpensiveSessions } from './most-expensive-sessions';
import { summarizeCosts } from './summarize-costs';
import { whatIf } from './what-if';

useTestDatabase();

// Three days around the start of summer time in Europe.
const START = Date.UTC(2026, 2, 28);
const actor = teamActor();

const pico = (items) => items.reduce((sum, { cost_usd }) => sum + Math.round((cost_usd ?? 0) * 1e12), 0);
const used = (name, input) => [callsTool(name, name, input), toolResult(name, 'ok')];
const HISTORIES = [
  [],
  used('read_skill', { name: 'orders' }),
  [...used('Skill', { skill: 'shop:orders' }), ...used('mcp__github__search'), ...used('Skill', { skill: 'refunds' })],
  [...used('mcp__github__search'), ...used('mcp__slack__post'), ...used('bash')],
];

beforeAll(async () => {
  const offsets = fc.sample(fc.noBias(fc.nat(3 * 86_400_000)), { seed: 3, numRuns: 120 });
  const records = offsets.map((offset, n) =>
    chatRecord({
      timestamp: new Date(START + offset).toISOString(),
      history: [user(`Question ${n}`), ...HISTORIES[n % 4]],
      replyModel: ['gpt-5-mini', 'no-such-model', null][n % 3],
      tokens: [100 + n, 7],
      session: `session-${n % 7}`,
      ...(n % 5 > 0 && { user: `user-${n % 5}`, project: `project-${n % 2}` }),
      ...(n % 11 === 0 && { run: 'nightly', prompt: `p${n}` }),
    }),
  );
  await storedIds(actor, records);
});

test.each(['UTC', 'Europe/Paris', '+05:45'])(
  'in %s, each row of each grouping sums the captures that it opens',
  async (tz) => {
    const range = { from: '2026-03-29', to: '2026-03-30T13:07:00', tz };
    const all = (await listCaptures(actor, { ...range, limit: 500 })).items;
    const { tables, total, real, benchmark } = await summarizeCosts(
      actor,
      range,
      COST_GROUPS.map((group) => [group]),
    );
    expect([pico([total]), pico([real, benchmark])]).toEqual([pico(all), pico(all)]);
    for (const [index, group] of COST_GROUPS.entries()) {
      expect(pico(tables[index])).toBe(pico(all));
      for (const row of tables[index]) {
        const label = row[group] === null ? { without: group } : { [group]: row[group] };
        const only = group === 'day' ? { from: row.day, to: row.day < '2026-03-30' ? row.day : range.to } : label;
        const { items } = await listCaptures(actor, { ...capturesBehind({ ...range, ...only }), limit: 500 });
        const filtered = (await getCosts(actor, { ...range, ...only })).total;
        expect([row.captures, filtered.captures, pico([row])]).toEqual([items.length, items.length, pico(items)]);
      }
    }
  },
);

test('a capture counts towards the skill read last and the server called last', async () => {
  const { rows } = await getCosts(actor, { group_by: 'skill,server' });
  expect(rows.map(({ skill, server, captures }) => [skill, server, captures])).toEqual([
    ['orders', null, 30],
    ['refunds', 'github', 30],
    [null, 'slack', 30],
    [null, null, 30],
  ]);
});

test('each row is set against its own cost in the period before', async () => {
  const { tables, previous } = await summarizeCosts(actor, {
    from: '2026-03-29',
    to: '2026-03-29',
    tz: 'Europe/Paris',
    group_by: 'skill',
  });
  const before = await getCosts(actor, { from: '2026-03-28', to: '2026-03-28', tz: 'Europe/Paris', group_by: 'skill' });
  expect(previous.total).toEqual(before.total);
  expect(tables[0].map((row) => row.previous_usd)).toEqual(before.rows.map((row) => row.cost_usd));
});

test('the most expensive sessions sum their captures', async () => {
  const { items } = await mostExpensiveSessions(actor, {});
  expect(pico(items)).toBe(pico([(await getCosts(actor, {})).total]));
  expect(items).toEqual(items.toSorted((a, b) => b.cost_usd - a.cost_usd));
  expect(pico((await listCaptures(actor, { session: items[0].session })).items)).toBe(pico([items[0]]));
  expect((await mostExpensiveSessions(teamActor(), {})).items).toEqual([]);
});

test('a call moves to the failing spend when the next request brings its tool error', async () => {
  const own = teamActor();
  const reply = callsTool('call_1', 'mcp__github__search');
  await storedIds(own, [chatRecord({ reply, cost_usd: 2 })]);
  expect((await summarizeCosts(own, {})).failing.cost_usd).toBe(0);
  await storedIds(own, [
    chatRecord({ history: [user('Hello'), reply, toolResult('call_1', 'Error: no access')], cost_usd: 3 }),
  ]);
  expect(await summarizeCosts(own, {})).toMatchObject({
    failing: { cost_usd: 2, captures: 1 },
    total: { cost_usd: 5, captures: 2 },
  });
});

test('the saving from the cache is net of what writing to it cost', async () => {
  const own = teamActor();
  const call = (cache) =>
    chatRecord({ replyModel: 'claude-haiku-4-5', usage: { input_tokens: 100_000, output_tokens: 0, ...cache } });
  await storedIds(own, [call({ cache_write_tokens: 100_000 })]);
  expect((await summarizeCosts(own, {})).cache).toEqual({ hit_rate: 0, saved_usd: -0.025 });
  await storedIds(own, [call({ cache_read_tokens: 100_000 })]);
  expect((await summarizeCosts(own, {})).cache).toEqual({ hit_rate: 0.5, saved_usd: 0.065 });
});

test('another model costs what the same requests do cost on it, each in its own tier', async () => {
  const on = 'gemini-2.5-pro';
  const traffic = (replyModel) => {
    const call = (input) => chatRecord({ replyModel, tokens: [input, 1000], usage: { cache_read_tokens: 5000 } });
    return [call(200_000), call(200_001), { calls: [call(150_000), call(150_001), call(300_000)] }];
  };
  const [ours, theirs] = [teamActor(), teamActor()];
  await storedIds(ours, [...traffic('gpt-5-mini'), chatRecord({ replyModel: 'no-such-model', tokens: [100_000, 0] })]);
  await storedIds(theirs, traffic(on));
  expect(await whatIf(ours, { on })).toMatchObject({
    captures: 3,
    actual_usd: (await getCosts(ours, {})).total.cost_usd,
    cost_usd: (await getCosts(theirs, {})).total.cost_usd,
    unpriced: { captures: 1, cost_usd: 0.125 },
  });
  await expect(whatIf(ours, { on: 'no-such-model' })).rejects.toThrow('No price is known');
});

test('labels of the greatest length are all kept', async () => {
  const own = teamActor();
  const long = (seed) =>
    String.fromCodePoint(...fc.sample(fc.noBias(fc.integer({ min: 0x4e00, max: 0x9fff })), { seed, numRuns: 200 }));
  const history = [user('Hi'), ...used('Skill', { skill: long(1) }), ...used(`mcp__${long(2)}__x`)];
  await storedIds(own, [chatRecord({ history, replyModel: long(3), user: long(4), project: long(5) })]);
  expect((await getCosts(own, { skill: long(1), server: long(2) })).total.captures).toBe(1);
});

test('no label in the CSV can run as a formula', async () => {
  const own = teamActor();
  await storedIds(
    own,
    ['=1+1', '@SUM(A1)', 'a;=b,"c"'].map((name, n) => chatRecord({ user: name, project: `${n}`, cost_usd: 0.5 })),
  );
  const [header, ...lines] = (await exportCosts(own, { group_by: 'project,user' })).trimEnd().split('\r\n');
  expect(header).toMatch(/^\ufeff"project","user","captures"/);
  expect(lines).toEqual(
    [`"0","'=1+1"`, `"1","'@SUM(A1)"`, '"2","a;=b,""c"""'].map((labels) => `${labels},1,100,0,0,10,0,0.5,0,0`),
  );
});

test("an agent's log counts towards the server that its session called last, as gateway traffic does", async () => {
  const actor = teamActor();
  const logged = (second: number, name: string) =>
    chatRecord({
      origin: 'claude-code',
      session: 'a',
      timestamp: `2026-03-01T09:00:0${second}Z`,
      tool_calls: [{ name, arguments: {}, result: 'ok' }],
    });
  await storedIds(actor, [logged(1, 'Bash'), logged(2, 'mcp__github__search'), logged(3, 'Bash')]);
  await storedIds(actor, [logged(4, 'Bash')]);
  expect((await getCosts(actor, { group_by: ['server'] })).rows).toMatchObject([
    { server: 'github', captures: 3 },
    { server: null, captures: 1 },
  ]);
});
