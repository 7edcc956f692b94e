import { describe, expect, test } from 'vitest';
import { listCaptures } from '@/services/captures/list-captures';
import { getCosts } from '@/services/costs/get-costs';
import { listSessions } from '@/services/sessions/list-sessions';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';

useTestDatabase();

const at = (seconds) => new Date(Date.UTC(2026, 5, 1) + seconds * 1000).toISOString();
const gateway = (id, extra = {}) =>
  chatRecord({
    id,
    origin: 'gateway',
    replyId: `reply-${id}`,
    replyModel: 'gpt-5-2025-08-07',
    timestamp: at(0),
    duration_ms: 4000,
    ...extra,
  });
const log = (id, extra = {}) =>
  chatRecord({ id, origin: 'codex', revision: 1, replyModel: 'gpt-5', timestamp: at(5), ...extra });

async function originsAfter(batches) {
  const actor = teamActor();
  for (const batch of [...batches, ...batches]) await storedIds(actor, batch);
  const { items } = await listCaptures(actor);
  expect((await getCosts(actor, {})).total.captures).toBe(items.length);
  return items.map(({ origin }) => origin).sort();
}

describe.each([
  ['gateway first', (gateways, logs) => [gateways, logs]],
  ['log first', (gateways, logs) => [logs, gateways]],
  ['together', (gateways, logs) => [[...logs, ...gateways]]],
])('%s', (_, order) => {
  test('a shared response id counts once, whatever the counts and times', async () => {
    const logged = log('l', { replyId: 'reply-g', tokens: [100, 1], timestamp: at(90_000) });
    expect(await originsAfter(order([gateway('g')], [logged]))).toEqual(['gateway']);
  });

  test('without an id, model, counts and time match one to one', async () => {
    expect(await originsAfter(order([gateway('g')], [log('l')]))).toEqual(['gateway']);
    expect(await originsAfter(order([gateway('g')], [log('l1'), log('l2', { timestamp: at(30) })]))).toEqual([
      'codex',
      'gateway',
    ]);
    expect(await originsAfter(order([gateway('g1'), gateway('g2')], [log('l1'), log('l2')]))).toEqual([
      'gateway',
      'gateway',
    ]);
  });

  test('a log that names the alias that was asked for matches the model behind it', async () => {
    const aliased = gateway('g', { request: { model: 'gemini-flash-latest' }, replyModel: 'gemini-2.5-flash' });
    expect(await originsAfter(order([aliased], [log('l', { replyModel: 'gemini-flash-latest' })]))).toEqual([
      'gateway',
    ]);
  });

  test.each([
    ['other counts', { tokens: [100, 11] }],
    ['another model', { replyModel: 'gpt-5-mini' }],
    ['another time', { timestamp: at(1000) }],
    ['another response id', { replyId: 'different' }],
  ])('%s is another call', async (_name, difference) => {
    expect(await originsAfter(order([gateway('g')], [log('l', difference)]))).toEqual(['codex', 'gateway']);
  });
});

test('a logged call that matches only in its final state is then taken out', async () => {
  expect(await originsAfter([[gateway('g')], [log('l', { tokens: [100, 1] })], [log('l', { revision: 2 })]])).toEqual([
    'gateway',
  ]);
});

test('calls of one origin that repeat a response id all count', async () => {
  expect(await originsAfter([[gateway('a', { replyId: 'same' })], [gateway('b', { replyId: 'same' })]])).toHaveLength(
    2,
  );
});

test('a background reply counts once however often it is polled', async () => {
  const actor = teamActor();
  const reply = { id: 'resp_bg', object: 'response', model: 'gpt-5-mini', background: true, output: [] };
  const url = 'https://api.openai.com/v1/responses';
  const poll = (id) => ({
    id,
    request: { method: 'GET', url: `${url}/resp_bg`, body: null },
    response: { ...reply, status: 'completed', usage: { input_tokens: 40, output_tokens: 2 } },
  });
  await storedIds(actor, [
    { request: { url, body: { input: 'Go', background: true } }, response: { ...reply, status: 'queued' } },
  ]);
  await storedIds(actor, [poll('1'), poll('2')]);
  await storedIds(actor, [poll('3'), { ...poll('4'), request: {} }]);
  expect((await getCosts(actor, {})).total).toMatchObject({ input_tokens: 40, output_tokens: 2, unpriced: 0 });
});

test("a log's title goes to the gateway's capture of the same call, and a later one replaces it", async () => {
  const actor = teamActor();
  await storedIds(actor, [gateway('g', { session: 's' })]);
  for (const title of ['Fix the cart', 'Fix the cart and the tax']) {
    await storedIds(actor, [log('l', { session: 's', replyId: 'reply-g', log_notes: { title } })]);
    expect((await listSessions(actor, {})).items).toMatchObject([{ title, origin: 'gateway', turns: 1, calls: 1 }]);
  }
});
