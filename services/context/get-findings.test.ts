import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { FindingQuery } from '@/core/captures/filters';
import { DIALECT_NAMES } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import {
  agentTraffic,
  deferredTrial,
  type Habits,
  issueList,
  OWN_TOOLS,
  prose,
  SYSTEM,
  sampleServer,
} from '@/testing/agent-traffic';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { getFindings } from './get-findings';

useTestDatabase();

const NOTE = `# Operations handbook\n${prose(73, 73_000)}`;
const RULES = `<rules>\n${prose(5, 1500)}\n</rules>`;
const noteFromDay3: Habits = { system: ({ day }) => (day >= 3 ? `${SYSTEM}\n\n${NOTE}` : SYSTEM) };
const withIdle: Habits = { tools: [...OWN_TOOLS, ...sampleServer('calendar', 8)] };

async function stored(records: CaptureRecord[]) {
  const actor = teamActor();
  await storedIds(actor, records);
  return actor;
}
const audit = async (records: CaptureRecord[], query?: FindingQuery) =>
  (await getFindings(await stored(records), query)).items;
const findings = (habits: Habits) => audit(agentTraffic(habits));
const near = (value: number, share = 0.1) =>
  expect.toSatisfy((actual: number) => Math.abs(actual / value - 1) <= share, `about ${value}`);

test('gives every finding, past two hundred', async () => {
  const servers = Array.from({ length: 205 }, (_, number) => sampleServer(`idle${number}`, 2)).flat();
  const records = agentTraffic({ tools: [...OWN_TOOLS, ...servers] }).slice(0, 12);
  expect(await audit(records)).toHaveLength(205);
});

describe.each(DIALECT_NAMES)('in %s', (dialect) => {
  test('tidy traffic raises nothing', async () => expect(await findings({ dialect })).toEqual([]));

  test('every planted waste is found once, the dearest first', async () => {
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

describe('bloat', () => {
  test.each([
    ['lines', NOTE],
    ['one long line', prose(73, 73_000, ' ')],
    ['one phrase over and over', 'Mind the gap between the train and the platform. '.repeat(1500)],
  ])('is found inside a varying message, as %s', async (_, note) => {
    const ask: Habits['ask'] = (question, { day, turn }) =>
      day >= 2 && turn === 0 ? `${question} ${note} ${question.slice(9)}` : question;
    expect(await findings({ ask })).toMatchObject([{ kind: 'bloat', since: '2026-09-03', tokens: near(18_250) }]);
  });

  test('keeps its day despite a stray early copy and calls that lack it', async () => {
    const system: Habits['system'] = ({ day, conversation }) =>
      conversation === 1 || (day >= 4 && conversation % 4 !== 1) ? SYSTEM + NOTE : SYSTEM;
    expect(await findings({ system, days: 10, turns: 1 })).toMatchObject([{ kind: 'bloat', since: '2026-09-05' }]);
  });

  test.each<[string, (record: CaptureRecord, late: boolean) => CaptureRecord]>([
    ['one session that lasts for days', (record) => ({ ...record, session: 'one' })],
    [
      'an agent that changed its model on the same day',
      (record, late) => (late ? { ...record, model: 'gpt-5' } : record),
    ],
  ])('is found in %s', async (_, change) => {
    const records = agentTraffic(noteFromDay3).map((record, index) => change(record, index >= 36));
    expect(await audit(records)).toMatchObject([{ kind: 'bloat', since: '2026-09-04' }]);
  });

  test('is found after only two sessions, where it comes and goes within each', async () => {
    const system: Habits['system'] = ({ day, turn }) => (day >= 2 && turn !== 1 ? SYSTEM + NOTE : SYSTEM);
    expect(await findings({ system, perDay: 1, turns: 4 })).toMatchObject([{ kind: 'bloat', since: '2026-09-03' }]);
  });

  test('is not the history of one long session, or the prompt of a second model that works beside the first', async () => {
    const ask: Habits['ask'] = (text, at) => (at.conversation === 17 && at.turn === 0 ? NOTE : text);
    const hourly = (record: CaptureRecord, index: number) => ({
      ...record,
      timestamp: new Date(index * 3_600_000).toISOString(),
    });
    expect(await audit(agentTraffic({ turns: 6, ask }).map(hourly))).toEqual([]);
    const beside = agentTraffic(noteFromDay3)
      .slice(36)
      .map((record) => ({ ...record, model: 'gpt-5' }));
    expect(await audit([...agentTraffic(), ...beside])).toEqual([]);
  });

  test('is dated from before the range, in the zone asked for, and priced within it', async () => {
    const actor = await stored(agentTraffic(noteFromDay3));
    const first = async (query: FindingQuery) => (await getFindings(actor, query)).items[0];
    expect(await first({ from: '2026-09-06' })).toMatchObject({
      since: '2026-09-04',
      calls: 12,
      id: (await first({}))?.id,
    });
    expect(await first({ tz: '-10:00' })).toMatchObject({ since: '2026-09-03' });
    expect(await first({ to: '2026-09-03' })).toBeUndefined();
  });

  test.each<[string, Habits]>([
    ['a large prompt that was always there', { system: () => NOTE }],
    [
      'a prompt that was tried for a few minutes',
      {
        days: 1,
        perDay: 40,
        turns: 1,
        system: ({ conversation }) => (conversation >= 20 && conversation < 23 ? NOTE : SYSTEM),
      },
    ],
    ['a short note', { system: ({ day }) => SYSTEM + (day >= 3 ? RULES : '') }],
    ['a rewritten prompt', { system: ({ day }) => prose(day >= 3 ? 1 : 2, 20_000) }],
    ['a text on a few calls', { days: 12, system: ({ conversation }) => (conversation % 4 === 3 ? NOTE : SYSTEM) }],
    [
      'a document in one conversation',
      { turns: 4, ask: (text, at) => (at.conversation === 17 && at.turn === 0 ? NOTE : text) },
    ],
    [
      'another document each time',
      { ask: (text, at) => (at.day >= 3 && at.turn === 0 ? prose(at.conversation, 20_000) : text) },
    ],
  ])('is not %s', async (_, habits) => expect(await findings(habits)).toEqual([]));
});

test("a client's reminder at the end of each tool result is repeated text", async () => {
  const result: Habits['result'] = ({ turn }) =>
    `${prose(turn, 300)}\n<system-reminder>${prose(5, 1500)}</system-reminder>`;
  expect(await findings({ result, turns: 4 })).toMatchObject([
    { kind: 'repeated', name: expect.stringContaining('<system-reminder>') },
  ]);
});

describe('unused tools', () => {
  test('name a server written with a dot, though a tool of no server shares a name with one of its own', async () => {
    const dotted = sampleServer('calendar', 8).map((tool, index) => ({ ...tool, name: `calendar.action${index}` }));
    const tools = [...dotted, { name: 'action0', description: 'Acts', input_schema: {} }];
    expect(await findings({ tools, call: () => 'action0' })).toMatchObject([{ name: 'calendar' }]);
  });

  test('spare a server that was called once, or hardly offered, or deferred', async () => {
    const call: Habits['call'] = ({ conversation }) =>
      conversation === 7 ? 'mcp__calendar__action2' : `mcp__shop__action${conversation % 3}`;
    expect(await findings({ ...withIdle, call })).toEqual([]);
    expect(await findings({ ...withIdle, days: 1, perDay: 2 })).toEqual([]);
    const deferred = sampleServer('calendar', 8).map((tool) => ({ ...tool, defer_loading: true }));
    expect(await findings({ dialect: 'anthropic-messages', tools: [...OWN_TOOLS, ...deferred] })).toEqual([]);
  });

  test('include the idle part of a large server, and tools of no server', async () => {
    const loose = { name: 'draw_chart', description: prose(1, 3000), input_schema: {} };
    const items = await findings({ tools: [...sampleServer('shop', 30), loose] });
    expect(items.map(({ parts }) => parts.length)).toEqual([27, 1]);
    expect(items[1]?.name).toBe('draw_chart');
  });

  test('cost the cache price where they were cached, and save as much a month', async () => {
    const [[cold], [warm]] = await Promise.all(
      [0, 0.6].map((cached) =>
        audit(agentTraffic({ ...withIdle, cached, dialect: 'anthropic-messages' }), { to: '2026-09-20' }),
      ),
    );
    const millions = ((cold?.tokens ?? 0) * 72) / 1e6;
    expect(cold).toMatchObject({
      spent_usd: near(millions * 3, 0.01),
      cost_usd: near(millions * 3, 0.01),
    });
    expect(warm?.spent_usd).toEqual(near(millions * 0.3, 0.01));
  });

  test('have no cost, rather than none, on an unpriced model', async () => {
    const records = agentTraffic(withIdle).map((record) => ({ ...record, model: 'house-model' }));
    expect(await audit(records)).toMatchObject([{ cost_usd: null, spent_usd: null, unpriced_calls: 72 }]);
  });
});

describe('repeated text', () => {
  test('is not a short refrain, or rules that open each conversation', async () => {
    expect(await findings({ turns: 5, ask: (question) => `${question}\n\nAnswer in plain English, please.` })).toEqual(
      [],
    );
    expect(await findings({ turns: 5, ask: (question, { turn }) => (turn === 0 ? RULES : '') + question })).toEqual([]);
  });

  test('is found across the calls of a conversation that the provider holds', async () => {
    const records = [1, 2, 3, 4].map((turn) => ({
      session: 'held',
      timestamp: `2026-09-01T09:0${turn}:00Z`,
      request: {
        model: 'gpt-5-mini',
        instructions: SYSTEM,
        input: `${RULES}\n\nStep ${turn}`,
        previous_response_id: `resp_${turn - 1}`,
      },
      response: {
        object: 'response',
        id: `resp_${turn}`,
        output: [],
        usage: { input_tokens: 2000 * turn, output_tokens: 5 },
      },
    }));
    expect(await audit(records)).toMatchObject([{ kind: 'repeated', calls: 3 }]);
  });
});

test.each<[string, Habits]>([
  ['a rare large result', { result: (at) => (at.conversation === 4 && at.turn === 0 ? issueList(1) : 'Done') }],
  [
    'large results that the model goes on to use',
    { result: (at) => issueList(at.conversation), answer: () => prose(1, 5000) },
  ],
])('%s is not oversized', async (_, habits) => expect(await findings(habits)).toEqual([]));

test('a deferred tool is hidden if a failed trial needed it and no search found it', async () => {
  expect(await audit([deferredTrial(1, false), deferredTrial(2, false)])).toMatchObject([
    {
      kind: 'hidden_tools',
      name: 'mcp__tracker__open_ticket',
      calls: 2,
      next_step: expect.stringContaining('“load: eager” on tracker'),
    },
  ]);
  expect(await audit([deferredTrial(1, true), deferredTrial(2, false, true)])).toEqual([]);
});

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
  const sample = await getFindings(actor, query, { captures: 150, tokens: 1e9 });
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
