import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { DIALECT_NAMES } from '@/core/records/capture';
import { agentTraffic, type Habits, issueList, prose, sampleServer } from '@/testing/agent-traffic';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { findings, NOTE, near, noteFromDay3, RULES, stored, withIdle } from './fixtures/audit';
import { getFindings } from './get-findings';

useTestDatabase();

describe.each(DIALECT_NAMES)('in %s', (dialect) => {
  test('tidy traffic raises nothing', async () => expect(await findings({ dialect })).toEqual([]));

  test('every planted waste is found once, the largest saving first', async () => {
    const items = await findings({
      dialect,
      ...withIdle,
      ...noteFromDay3,
      ask: (question) => `${RULES}\n${question}`,
      result: ({ conversation, turn }) => ((conversation + turn) % 3 === 0 ? issueList(conversation) : 'Done'),
    });
    expect(items).toMatchObject([
      {
        kind: 'bloat',
        name: expect.stringContaining('Operations handbook'),
        since: '2026-09-04',
        tokens: near(18_250),
        calls: 36,
      },
      { kind: 'oversized_result', name: 'mcp__shop__action0' },
      { kind: 'unused_tools', name: 'calendar', since: '2026-09-01', calls: 72 },
      { kind: 'repeated', name: expect.stringContaining('<rules>'), tokens: near(390, 0.25), calls: 36 },
    ]);
    expect(items[1]?.parts.slice(0, 2).map(({ name }) => name)).toEqual(['items[].body', 'items[].user.bio']);
    for (const capture of await details(items[0]?.evidence ?? []))
      expect(JSON.stringify(capture.record)).toContain('handbook');
  });
});

test.each<[string, Habits]>([
  ['a rare large result', { result: (at) => (at.conversation === 4 && at.turn === 0 ? issueList(1) : 'Done') }],
  [
    'large results that the model goes on to use',
    { result: (at) => issueList(at.conversation), answer: () => prose(1, 5000) },
  ],
])('%s is not oversized', async (_, habits) => expect(await findings(habits)).toEqual([]));

test("findings stay within the actor's teams, and follow new captures at once", async () => {
  const [actor, other] = [await stored(agentTraffic(withIdle)), await stored(agentTraffic())];
  expect((await getFindings(other, { team: actor.team })).items).toEqual([]);
  expect((await getFindings(LOCAL_ACTOR, { team: actor.team })).items).toMatchObject([
    { name: 'calendar', team: actor.team },
  ]);
  await expect(getFindings(teamActor('ingest'))).rejects.toMatchObject({ code: 'forbidden' });
  await storedIds(actor, agentTraffic({ ...withIdle, days: 1, call: () => 'mcp__calendar__action0' }));
  expect((await getFindings(actor)).items).toEqual([]);
});

test('a sample scales up, and still has the start day and the one call to a server', async () => {
  const tools = [...(withIdle.tools ?? []), ...sampleServer('notes', 4)];
  const system: Habits['system'] = ({ day }) => (day >= 10 ? NOTE.slice(0, 12_000) : 'Be brief.');
  const call: Habits['call'] = ({ conversation }) =>
    conversation === 99 ? 'mcp__notes__action1' : `mcp__shop__action${conversation % 3}`;
  const actor = teamActor('member', 'sampled');
  await storedIds(actor, agentTraffic({ tools, system, call, days: 20, perDay: 20, turns: 1 }));
  const query = { to: '2026-09-21' };
  const whole = await getFindings(actor, query);
  const sample = await getFindings(actor, query, { budget: { captures: 150, tokens: 1e9 } });
  expect(whole).toMatchObject({
    sampled: false,
    captures: 800,
    items: [{ since: '2026-09-11' }, { name: 'calendar' }],
  });
  expect(sample).toMatchObject({ sampled: true, captures_read: near(150, 0.25), captures: near(800, 0.25) });
  expect(sample.items).toMatchObject(
    whole.items.map(({ kind, name, spent_usd }) => ({ kind, name, spent_usd: near(spent_usd ?? 0, 0.3) })),
  );
  expect(sample.items[0]?.since).toBe('2026-09-11');
});

describeCorpus('in real conversations', () => {
  test('an airline agent with an ordinary policy prompt has no bloat and no repeated text', async () => {
    const runs = JSON.parse(gunzipSync(readFileSync(corpusPath('tau', 'tau1-airline-gpt-4o.json.gz'))).toString());
    const records = runs.map(({ traj }: { traj: unknown[] }, hour: number) => ({
      messages: traj,
      model: 'gpt-4o',
      timestamp: new Date(Date.UTC(2026, 8, 1, hour)).toISOString(),
    }));
    expect(await getFindings(await stored(records))).toMatchObject({ captures: 200, items: [] });
  });
});

describeCorpus('with real tool lists', () => {
  const listOf = (server: string) =>
    JSON.parse(readFileSync(corpusPath('mcp', `${server}.json`), 'utf8')).tools.map(
      (tool: { name: string; description: string; inputSchema: object }) => ({
        name: `mcp__${server}__${tool.name}`,
        description: tool.description,
        input_schema: tool.inputSchema,
      }),
    );
  const idle = [
    'github',
    'notion',
    'chrome-devtools',
    'playwright',
    'everything',
    'context7',
    'memory',
    'sequential-thinking',
  ];
  const used = listOf('filesystem');
  const call: Habits['call'] = ({ conversation, turn }) => used[(conversation * 2 + turn) % used.length].name;

  test.each(DIALECT_NAMES)('the idle servers and the planted note are named in %s', async (dialect) => {
    const items = await findings({ dialect, call, tools: [...used, ...idle.flatMap(listOf)], ...noteFromDay3 });
    const named = (kind: string) => items.filter((item) => item.kind === kind);
    expect(
      named('unused_tools')
        .map(({ name }) => name)
        .sort(),
    ).toEqual(idle.toSorted());
    expect(named('unused_tools')[0]).toMatchObject({ name: 'github', tokens: near(24_277, 0.25) });
    expect(named('bloat')).toMatchObject([{ since: '2026-09-04' }]);
    expect(items).toHaveLength(idle.length + 1);
    expect(await findings({ dialect, call, tools: used })).toEqual([]);
  });
});
