import { describe, expect, test } from 'vitest';
import { listCaptures } from '@/services/captures/list-captures';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { details, storedIds, teamActor } from '@/testing/stored-captures';

useTestDatabase();

const at = (ms) => new Date(Date.UTC(2026, 5, 1) + ms).toISOString();

const oneByOne = async (actor, records) => {
  const ids = [];
  for (const record of records) ids.push(...(await storedIds(actor, [record])));
  return ids;
};

function toolLoop(question, id, result, extra = {}) {
  const reply = callsTool(id, 'lookup', { sku: 7 });
  return [
    chatRecord({ history: [user(question)], reply, timestamp: at(0), duration_ms: 500, ...extra }),
    chatRecord({ history: [user(question), reply, toolResult(id, result)], timestamp: at(16_000), ...extra }),
  ];
}

describe.each([
  ['in one batch', storedIds],
  ['across batches', oneByOne],
])('%s', (_, store) => {
  test.each(['call_9fQ2xL0aZ', 'call_0', ''])(
    'a result lands on the call with the id "%s" and scores it',
    async (id) => {
      const [asked, answered] = await details(await store(teamActor(), toolLoop('Stock?', id, '12 left')));
      expect(asked.tool_calls).toMatchObject([
        {
          name: 'lookup',
          arguments: { sku: 7 },
          result: '12 left',
          error: null,
          duration_ms: 15_500,
          duration_estimated: true,
        },
      ]);
      expect(asked).toMatchObject({ tool_score: 0.5, score: 0.5, failing: false, session: answered.session });
      expect(answered).toMatchObject({ tool_calls: [], score: 1 });
    },
  );

  test('a failed result makes the asking call fail, and findable by the error', async () => {
    const actor = teamActor();
    const [asked] = await store(actor, toolLoop('Stock?', 'call_9fQ2xL0aZ', 'Error: warehouse offline'));
    expect((await listCaptures(actor, { failing: true, q: 'warehouse' })).items).toMatchObject([
      { id: asked, score: 0, failure: { kind: 'tool', message: expect.stringContaining('warehouse offline') } },
    ]);
  });

  test.each(['call_0', 'call_repeated_by_a_mock'])('conversations that share the id %s stay apart', async (id) => {
    const [a, b] = [toolLoop('First?', id, 'one'), toolLoop('Second?', id, 'two')];
    const [a1, b1, a2, b2] = await details(await store(teamActor(), [a[0], b[0], a[1], b[1]]));
    expect([a1.tool_calls[0].result, b1.tool_calls[0].result]).toEqual(['one', 'two']);
    expect([a2.session, b2.session]).toEqual([a1.session, b1.session]);
    expect(a1.session).not.toBe(b1.session);
  });

  test('plain turns join by history; the same opening with another reply does not', async () => {
    const opening = [user('Hello'), assistant('Hi')];
    const captures = await details(
      await store(teamActor(), [
        chatRecord(),
        chatRecord({ reply: assistant('Good day') }),
        chatRecord({ history: [...opening, user('More')], reply: assistant('Sure') }),
        chatRecord({ history: [...opening, user('More'), assistant('Sure'), user('Thanks')] }),
      ]),
    );
    expect(captures.map(({ session }) => session === captures[0].session)).toEqual([true, false, true, true]);
  });

  test('a session label stands, and calls under different labels or teams never join', async () => {
    const actor = teamActor();
    const [mine, theirs] = ['mine', 'theirs'].map((session) =>
      toolLoop('Stock?', 'call_9fQ2xL0aZ', session, { session }),
    );
    const ids = await store(actor, [mine[0], theirs[0], mine[1]]);
    await store(teamActor(), [theirs[1]]);
    const captures = await details(ids);
    expect(captures.map(({ session }) => session)).toEqual(['mine', 'theirs', 'mine']);
    expect(captures.slice(0, 2).map(({ tool_calls }) => tool_calls[0].result)).toEqual(['mine', null]);
  });

  test('a history that the client has trimmed still links by call id', async () => {
    const [first, second] = toolLoop('Stock?', 'call_9fQ2xL0aZ', 'kept');
    second.request.messages[0] = user('(earlier turns summarised)');
    expect((await details(await store(teamActor(), [first, second])))[0].tool_calls[0].result).toBe('kept');
  });

  test('history that the provider holds links by the previous response id', async () => {
    const reply = (id, output) => ({ id, object: 'response', status: 'completed', model: 'gpt-5-mini', output });
    const [asked, answered] = await details(
      await store(teamActor(), [
        {
          request: { model: 'gpt-5-mini', input: 'Stock?' },
          response: reply('resp_1', [{ type: 'function_call', call_id: 'c1', name: 'lookup', arguments: '{}' }]),
        },
        {
          request: {
            previous_response_id: 'resp_1',
            input: [{ type: 'function_call_output', call_id: 'c1', output: '{}' }],
          },
          response: reply('resp_2', []),
        },
      ]),
    );
    expect(asked).toMatchObject({
      session: answered.session,
      tool_score: 0.3,
      tool_calls: [{ name: 'lookup', result: '{}', duration_ms: null }],
    });
  });

  test.each([1, 2])('a failed result in such a history is named for its tool, %d stored at a time', async (size) => {
    const reply = (id, output) => ({ id, object: 'response', status: 'completed', model: 'gpt-5-mini', output });
    const records = [
      {
        request: { model: 'gpt-5-mini', input: 'Stock?' },
        response: reply('resp_1', [{ type: 'function_call', call_id: 'c1', name: 'lookup', arguments: '{}' }]),
      },
      {
        request: {
          previous_response_id: 'resp_1',
          input: [{ type: 'function_call_output', call_id: 'c1', output: 'Error: no such item' }],
        },
        response: reply('resp_2', []),
      },
    ];
    const actor = teamActor();
    while (records.length > 0) await store(actor, records.splice(0, size));
    const { items } = await listCaptures(actor, { failing: true });
    expect(items).toMatchObject([{ failure: { message: expect.stringMatching(/^lookup: /) } }]);
    expect(await listFailureGroups(actor, {})).toMatchObject([{ tool: 'lookup' }]);
  });
});
