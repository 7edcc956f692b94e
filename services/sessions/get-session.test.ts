import { expect, test } from 'vitest';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { getSession } from './get-session';

useTestDatabase();

const SYSTEM = { role: 'system', content: 'Be brief.' };

/** One call for each reply, each with all that came before it. */
function callsOf(messages) {
  return messages.flatMap((reply, index) => {
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, index)).toISOString();
    const call = { session: 'chat', timestamp, duration_ms: 500, history: messages.slice(0, index), reply };
    return reply.role === 'assistant' ? chatRecord(call) : [];
  });
}

const said = ({ turns }) =>
  turns.map(({ steps }) => steps.map((step) => step.text ?? `${step.call.name}: ${step.call.result}`));

test('each message shows once, and a result beside the call that asked for it', async () => {
  const actor = teamActor();
  const [failed] = await storedIds(
    actor,
    callsOf([
      SYSTEM,
      user('Stock?'),
      callsTool('call_long_enough', 'lookup'),
      toolResult('call_long_enough', 'Error: down'),
      assistant('Unknown.'),
      user('Stock?'),
      assistant('Still unknown.'),
    ]),
  );
  const session = await getSession(actor, { session: 'chat' });
  expect(said(session)).toEqual([
    ['Be brief.', 'Stock?', 'lookup: Error: down'],
    ['Unknown.'],
    ['Stock?', 'Still unknown.'],
  ]);
  expect(session).toMatchObject({ input_tokens: 300, failing: 1, failures: [{ id: failed, turn: 1 }] });
  expect(session.turns[0].timing[1]).toMatchObject({
    name: 'lookup',
    start_ms: 500,
    duration_ms: 1500,
    estimated: true,
  });
  await expect(getSession(teamActor(), { session: 'chat', team: actor.team })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('a later page repeats nothing, is found by a capture on it, and shortens a huge text', async () => {
  const actor = teamActor();
  const talk = Array.from({ length: 52 }, (_, n) => [
    user(`Q${n}`),
    assistant(n === 51 ? 'long '.repeat(1e5) : `A${n}`),
  ]);
  const ids = await storedIds(actor, callsOf([SYSTEM, ...talk.flat()]));
  const session = await getSession(actor, { session: 'chat', at: ids[51] });
  expect(session).toMatchObject({ preview: 'Q0', paging: { page: 2, size: 50, total: 52 } });
  expect(said(session)[0]).toEqual(['Q50', 'A50']);
  expect(session.turns.map(({ shortened }) => shortened)).toEqual([false, true]);
  expect(JSON.stringify(session).length).toBeLessThan(30_000);
  expect((await getSession(actor, { session: 'chat', at: ids[51], page: 1 })).turns).toHaveLength(50);
});

test('a capture that is a whole conversation is named by its first prompt, and shown in full', async () => {
  const actor = teamActor();
  const messages = [user('Change my flight'), assistant('Done.'), user('Bye'), assistant('Goodbye.')];
  await storedIds(actor, [...callsOf([user('Hello'), assistant('Hi')]), { session: 'chat', messages }]);
  const session = await getSession(actor, { session: 'chat' });
  expect(session.turns[1].capture.preview).toBe('Change my flight');
  expect(said(session)[1]).toEqual(messages.map(({ content }) => content));
});
