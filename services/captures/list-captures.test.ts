import { expect, test } from 'vitest';
import { assistant, callsTool, chatRecord, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { captureFacets } from './capture-facets';
import { getCapture } from './get-capture';
import { listCaptures } from './list-captures';

useTestDatabase();

const found = async (actor, query) => (await listCaptures(actor, query)).items.map(({ source_id }) => source_id);

test('pages hold every capture once, newest first, also where times are equal', async () => {
  const actor = teamActor();
  await storedIds(
    actor,
    Array.from({ length: 25 }, (_, n) =>
      chatRecord({ id: `${n}`, timestamp: `2026-06-0${1 + (n % 3)}T00:00:00.000Z` }),
    ),
  );
  const seen = [];
  let cursor: string | undefined;
  do {
    const page = await listCaptures(actor, { limit: 5, cursor });
    expect(page.items).toHaveLength(5);
    seen.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  expect(new Set(seen.map(({ id }) => id)).size).toBe(25);
  const times = seen.map(({ timestamp }) => timestamp);
  expect(times).toEqual(times.toSorted().reverse());
});

test('search takes words, the start of the last one, and scripts without spaces; syntax is only text', async () => {
  const actor = teamActor();
  await storedIds(actor, [
    chatRecord({ id: 'a', history: [user('Refund order 1042')], reply: assistant('Déjà remboursé') }),
    chatRecord({ id: 'b', history: [user('在庫を確認してください')] }),
  ]);
  for (const q of ['refund', 'ORDER 1042', 'DÉJÀ rembour', "refund' & !(order\\"])
    expect(await found(actor, { q })).toEqual(['a']);
  for (const q of ['確認', '在庫を', '庫']) expect(await found(actor, { q })).toEqual(['b']);
  for (const q of ['refund nothing', '%', '\0']) expect(await found(actor, { q })).toEqual([]);
});

test('a date takes in its whole day in the named zone; a time is exclusive', async () => {
  const actor = teamActor();
  await storedIds(actor, [chatRecord({ id: 'late', timestamp: '2026-06-01T18:15:00.000Z' })]);
  expect(await found(actor, { from: '2026-06-01', to: '2026-06-01' })).toEqual(['late']);
  expect(await found(actor, { to: '2026-06-01', tz: 'Asia/Kathmandu' })).toEqual([]);
  expect(await found(actor, { from: '2026-06-02', tz: ' 05:45' })).toEqual(['late']);
  expect(await found(actor, { from: '2026-06-02T00:00:00 05:45' })).toEqual(['late']);
  expect(await found(actor, { to: '2026-06-01T18:15:00Z' })).toEqual([]);
});

test.each([
  [{ limit: 501 }, 'limit'],
  [{ cursor: 'nonsense' }, 'cursor'],
  [{ from: '01/02/2026' }, 'from'],
  [{ from: '2026-02-30' }, 'from'],
  [{ tz: 'Mars/Olympus' }, 'tz'],
  [{ failing: 'perhaps' }, 'failing'],
])('%o is refused by name', async (query, name) => {
  await expect(listCaptures(teamActor(), query)).rejects.toMatchObject({
    code: 'invalid',
    message: expect.stringContaining(name),
  });
});

test('a team sees its own captures alone, and an ingest key sees none', async () => {
  const [mine, theirs] = [teamActor(), teamActor()];
  const [id] = await storedIds(theirs, [chatRecord({ project: 'secret' })]);
  expect(await found(mine, { team: theirs.team })).toEqual([]);
  expect(await captureFacets(mine)).toEqual({ teams: [], models: [], projects: [] });
  expect(await captureFacets(theirs)).toEqual({ teams: [theirs.team], models: ['gpt-5-mini'], projects: ['secret'] });
  await expect(getCapture(mine, id)).rejects.toMatchObject({ code: 'not_found' });
  await expect(listCaptures(teamActor('ingest', theirs.team))).rejects.toMatchObject({ code: 'forbidden' });
});

test('a call with no prompt or text is shown, and found, by its tool and arguments', async () => {
  const actor = teamActor();
  await storedIds(actor, [
    chatRecord({ history: [], reply: callsTool('c1', 'shell', { command: ['git', 'status'], timeout: 5 }) }),
  ]);
  expect((await listCaptures(actor, { q: 'git status' })).items).toMatchObject([{ preview: 'shell git status' }]);
});
