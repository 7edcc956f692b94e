import { beforeAll, expect, test } from 'vitest';
import { pg } from '@/db/client';
import { assistant, callsTool, chatRecord, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { listSessions, sessionFacets, sessionStats } from './list-sessions';

useTestDatabase();

const actor = teamActor();
const day = (number, second = 0) => new Date(Date.UTC(2026, 0, number, 12, 0, second)).toISOString();
const names = async (query, reader = actor) => (await listSessions(reader, query)).items.map(({ session }) => session);
let failed: string;

beforeAll(async () => {
  const stopped = [
    user('Count the kettles'),
    assistant('Counting'),
    user('[Request interrupted by user]'),
    user('Stop'),
  ];
  const till = { session: 'till-1', user: 'cashier', project: 'shop' };
  [failed] = await storedIds(actor, [
    chatRecord({
      session: 'costly-2',
      timestamp: day(2),
      tokens: [90_000, 10],
      tool_calls: [{ name: 'lookup', error: 'No such host' }],
    }),
    chatRecord({
      ...till,
      timestamp: day(1),
      history: stopped.slice(0, 1),
      reply: callsTool('c1', 'read_skill', { name: 'stock' }),
    }),
    chatRecord({ ...till, timestamp: day(1, 5), history: stopped }),
    chatRecord({ session: 'late-3', timestamp: day(3), replyModel: 'unknown-model' }),
    chatRecord({ session: 'trial', timestamp: day(4), run: 'nightly', prompt: 'greeting' }),
  ]);
  await storedIds(teamActor(), [chatRecord({ ...till, user: 'stranger', history: stopped })]);
});

test('it lists real sessions with their title, person, project, skills, signals and cost', async () => {
  const { items, total } = await listSessions(actor);
  expect(total).toBe(3);
  expect(items).toMatchObject([
    { session: 'late-3', cost_usd: null, unpriced: 1 },
    { session: 'costly-2', title: 'Hello' },
    {
      title: 'Count the kettles',
      user: 'cashier',
      project: 'shop',
      skills: ['stock'],
      signals: { interrupted: 1 },
      turns: 2,
    },
  ]);
  expect(await sessionFacets(actor)).toEqual({
    team: [actor.team],
    user: ['cashier'],
    project: ['shop'],
    skill: ['stock'],
  });
});

test.each([
  [{ sort: 'cost' }, ['costly-2', 'till-1', 'late-3']],
  [{ sort: 'turns' }, ['till-1', 'late-3', 'costly-2']],
  [{ sort: 'signals' }, ['till-1', 'late-3', 'costly-2']],
  [{ user: 'cashier' }, ['till-1']],
  [{ user: 'stranger' }, []],
  [{ project: 'shop' }, ['till-1']],
  [{ skill: 'plugin:stock' }, ['till-1']],
  [{ signal: 'interrupted' }, ['till-1']],
  [{ signal: 'interrupted', skill: 'stock' }, ['till-1']],
  [{ signal: 'interrupted', skill: 'other' }, []],
  [{ signal: 'declined' }, []],
  [{ from: '2026-01-02', to: '2026-01-02' }, ['costly-2']],
  [{ from: day(1, 3), to: day(1, 4) }, ['till-1']],
  [{ q: 'costly-' }, ['costly-2']],
  [{ q: 'KETTLES count' }, ['till-1']],
  [{ q: 'such host' }, ['costly-2']],
  [{ q: 'such host', signal: 'interrupted' }, []],
  [{ q: "%' \0" }, []],
])('%j', async (query, expected) => expect(await names(query)).toEqual(expected));

test("a failure's cause, or its capture's id, leads to its session", async () => {
  const [{ cause }] = await pg()`select cause_id as cause from captures where id = ${failed}`;
  expect(await names({ cause })).toEqual(['costly-2']);
  expect(await names({ q: failed })).toEqual(['costly-2']);
  expect(await names({ cause }, teamActor())).toEqual([]);
});

test('a session is found by the title that its client gave it', async () => {
  const reader = teamActor();
  const titled = chatRecord({ session: 'titled', origin: 'claude-code', log_notes: { title: 'Descale the urns' } });
  await storedIds(reader, [titled, chatRecord({ session: 'plain' })]);
  expect((await listSessions(reader, { q: 'urns desc' })).items).toMatchObject([{ title: 'Descale the urns' }]);
});

test('it pages, and refuses what it cannot read', async () => {
  const first = await listSessions(actor, { limit: 2 });
  expect(await listSessions(actor, { limit: 2, cursor: first.next_cursor })).toMatchObject({
    items: [{ session: 'till-1' }],
    next_cursor: null,
  });
  for (const query of [{ cursor: '-1' }, { signal: 'angry' }, { sort: 'name' }, { cause: 'x' }, { from: 'soon' }])
    await expect(listSessions(actor, query)).rejects.toMatchObject({ code: 'invalid' });
});

test('the figures have every kind of signal, and follow the filters', async () => {
  const none = { corrected: 0, interrupted: 0, declined: 0, stuck: 0, compacted: 0, cache_expired: 0 };
  expect(await sessionStats(actor)).toMatchObject({ sessions: 3, turns: 4, signals: { ...none, interrupted: 1 } });
  expect(await sessionStats(actor, { q: 'kettles' })).toMatchObject({ sessions: 1, sessions_with: { interrupted: 1 } });
  expect(await sessionStats(teamActor())).toEqual({
    sessions: 0,
    turns: 0,
    cost_usd: null,
    signals: none,
    sessions_with: none,
  });
});
