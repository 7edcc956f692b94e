import { expect, test } from 'vitest';
import { pg } from '@/db/client';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { completeSessionId, getSession } from './get-session';
import { listCalls } from './list-calls';

useTestDatabase();

const SYSTEM = { role: 'system', content: 'Be brief.' };
const REFUSAL =
  "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, the new_string was NOT written to the file). To tell you how to proceed, the user said:\n";

/** One call for each reply, each with all that came before it. Message `n` is sent `n` seconds after `start`. */
function callsOf(messages, { start = 0, ...labels } = {}) {
  return messages.flatMap((reply, index) => {
    const timestamp = new Date(Date.UTC(2026, 0, 1) + (start + index) * 1000).toISOString();
    const call = { session: 'chat', timestamp, duration_ms: 500, history: messages.slice(0, index), reply, ...labels };
    return reply.role === 'assistant' ? chatRecord(call) : [];
  });
}

function told({ type, label, text, call }) {
  return type === 'tool_call' ? `${call.name}: ${call.result}` : type === 'other' ? `${label}: ${text}` : text;
}
const said = ({ calls }) => calls.map(({ steps }) => steps.map(told));

test("a turn has the person's whole message, its work, its failures and its answer", async () => {
  const actor = teamActor();
  const question = `Stock? ${'Count every shelf. '.repeat(100)}Thanks.`;
  const [failed] = await storedIds(
    actor,
    callsOf([
      SYSTEM,
      user(question),
      callsTool('call_long_enough', 'lookup'),
      toolResult('call_long_enough', 'Error: down'),
      assistant('Unknown.'),
      user('<system-reminder>Mind the time.</system-reminder>'),
      user('Again'),
      assistant('Still unknown.'),
    ]),
  );
  const session = await getSession(actor, 'chat');
  expect(session).toMatchObject({ input_tokens: 300, calls: 3, title: expect.stringMatching(/^Stock\? Count/) });
  expect(session.turns).toMatchObject([
    {
      text: question,
      calls: 2,
      tool_calls: 1,
      failures: [{ capture_id: failed, message: expect.stringContaining('down') }],
      ending: 'answered',
      reply: 'Unknown.',
      signals: [],
    },
    { text: 'Again', failing: 0, reply: 'Still unknown.' },
  ]);
  expect(session.turns[0].cost_usd + session.turns[1].cost_usd).toBeCloseTo(session.cost_usd, 12);

  const first = await listCalls(actor, { session: 'chat', turn: 1 });
  expect(said(first)).toEqual([['Be brief.', 'lookup: Error: down'], ['Unknown.']]);
  expect(first.calls[0].timing[1]).toMatchObject({ name: 'lookup', start_ms: 500, duration_ms: 1500, estimated: true });
  expect(said(await listCalls(actor, { session: 'chat', turn: 2 }))).toEqual([
    ['Be brief.', 'Added by the client: <system-reminder>Mind the time.</system-reminder>', 'Still unknown.'],
  ]);

  await pg()`update captures set routine = true where id = ${failed}`;
  expect((await getSession(actor, 'chat')).turns[0]).toMatchObject({ failing: 0, failures: [] });
  expect((await listCalls(actor, { session: 'chat', turn: 1 })).calls[0].routine).toBe(true);
});

test('another team reads nothing of it, and a turn that is not there is not found', async () => {
  const actor = teamActor();
  await storedIds(actor, callsOf([user('Hello'), assistant('Hi')]));
  const reads = [
    () => getSession(teamActor(), 'chat', { team: actor.team }),
    () => listCalls(teamActor(), { session: 'chat', team: actor.team, turn: 1 }),
    () => listCalls(actor, { session: 'chat', turn: 2 }),
  ];
  for (const read of reads) await expect(read()).rejects.toMatchObject({ code: 'not_found' });
  expect(await completeSessionId(teamActor(), 'ch')).toBe('ch');
});

test("signals come with the person's whole reason, and with a review's correction", async () => {
  const actor = teamActor();
  const reason = `Keep the file. ${'It is needed. '.repeat(60)}Really.`;
  await storedIds(
    actor,
    callsOf([
      user('Tidy up'),
      callsTool('call_long_enough', 'remove'),
      toolResult('call_long_enough', REFUSAL + reason),
      assistant('Kept.'),
      user('No, you missed the attic'),
      assistant('Sorry.'),
    ]),
  );
  expect((await getSession(actor, 'chat')).turns[0]).toMatchObject({
    signals: ['declined'],
    signal_details: [{ tool: 'remove', reason }],
    failing: 0,
  });

  await pg()`
    insert into reviews (turn_id, capture_id, team, model, correction, quote)
    select id, capture_id, team, 'reader', 'It left the attic.', 'you missed' from turns where team = ${actor.team} and number = 2`;
  await pg()`insert into stale_sessions (team, session) values (${actor.team}, 'chat')`;
  const reviewed = await getSession(actor, 'chat');
  expect(reviewed.signal_turns).toEqual({ declined: [1], corrected: [2] });
  expect(reviewed.turns[1].signal_details).toMatchObject([
    { kind: 'corrected', correction: 'It left the attic.', quote: 'you missed', reviewed_by: 'reader' },
  ]);
});

test('sub-agents are under the calls that started them, and a brief is never the message of a turn', async () => {
  const actor = teamActor();
  const starts = (id, prompt) => [callsTool(id, 'Task', { prompt }), toolResult(id, 'Done')];
  const [first, last] = callsOf([
    user('Audit the shop'),
    ...starts('call_of_main', 'Read the tills'),
    assistant('Fine.'),
  ]);
  const [main, , inner, , deepest] = await storedIds(actor, [
    first,
    { ...last, timestamp: '2026-01-01T00:01:00Z' },
    ...callsOf([user('Read the tills'), ...starts('call_of_tills', 'Count coins'), assistant('Read.')], {
      start: 10,
      agent: 'tills',
    }),
    ...callsOf([user('Count coins'), assistant('Seven.')], { start: 11, agent: 'coins' }),
    ...callsOf([user('Nobody asked'), assistant('So.')], { start: 20, agent: 'stray' }),
  ]);
  expect((await getSession(actor, 'chat', { at: deepest })).turns).toMatchObject([
    { text: 'Audit the shop', calls: 6, sub_agents: 3, reply: 'Fine.' },
  ]);

  const place = { session: 'chat', turn: 1, at: deepest };
  const top = await listCalls(actor, place);
  expect(top.calls).toHaveLength(2);
  expect(top.sub_agents).toMatchObject([
    { agent: 'tills', brief: 'Read the tills', capture_id: main, tool_call_id: 'call_of_main', calls: 2, has_at: true },
    { agent: 'stray', capture_id: main, linked: false, has_at: false },
  ]);
  const tills = await listCalls(actor, { ...place, agent: 'tills' });
  expect(said(tills)).toEqual([['Brief: Read the tills', 'Task: Done'], ['Read.']]);
  expect(tills.sub_agents).toMatchObject([{ agent: 'coins', capture_id: inner, linked: true, has_at: true }]);
});

test('a later page of turns, or of calls, repeats nothing and is found by a capture on it', async () => {
  const actor = teamActor();
  const talk = Array.from({ length: 52 }, (_, n) => [
    user(`Q${n}`),
    assistant(n === 51 ? 'long '.repeat(1e5) : `A${n}`),
  ]);
  const ids = await storedIds(actor, callsOf([SYSTEM, ...talk.flat()]));
  const session = await getSession(actor, 'chat', { at: ids[51] });
  expect(session).toMatchObject({ title: 'Q0', turn_at: 52, paging: { page: 2, size: 50, total: 52 } });
  expect(session.turns.map(({ text }) => text)).toEqual(['Q50', 'Q51']);
  expect((await getSession(actor, 'chat', { at: ids[51], page: 1 })).turns).toHaveLength(50);

  const page = await listCalls(actor, { session: 'chat', at: ids[51] });
  expect(said(page)[0]).toEqual(['Q50', 'A50']);
  expect(page.calls.map(({ shortened }) => shortened)).toEqual([false, true]);
  expect(JSON.stringify(page).length).toBeLessThan(30_000);
});

test('a capture that is a whole conversation is split into its turns', async () => {
  const actor = teamActor();
  const work = [callsTool('c1', 'rebook'), toolResult('c1', 'Booked')];
  const messages = [user('Change my flight'), ...work, assistant('Done.'), user('Bye'), assistant('Goodbye.')];
  await storedIds(actor, [{ session: 'chat', messages }]);
  expect((await getSession(actor, 'chat')).turns).toMatchObject([
    { text: 'Change my flight', tool_calls: 1, ending: 'answered', reply: 'Done.' },
    { text: 'Bye', tool_calls: 0, ending: 'answered', reply: 'Goodbye.' },
  ]);
  expect(said(await listCalls(actor, { session: 'chat', turn: 1 }))).toEqual([['rebook: Booked', 'Done.']]);
  expect(said(await listCalls(actor, { session: 'chat', turn: 2 }))).toEqual([['Goodbye.']]);
});

test("a trial's session has no turns, and its calls show in full", async () => {
  const actor = teamActor();
  await storedIds(actor, callsOf([user('Hello'), assistant('Hi')], { run: 'nightly', prompt: 'greeting' }));
  expect(await getSession(actor, 'chat')).toMatchObject({ title: 'Hello', calls: 1, turns: [] });
  expect(said(await listCalls(actor, { session: 'chat' }))).toEqual([['Hello', 'Hi']]);
});

test('a team that keeps usage only has turns and costs, and no texts', async () => {
  const actor = teamActor();
  await pg()`insert into teams (name, keep_content) values (${actor.team}, false)`;
  await storedIds(actor, callsOf([user('Secret'), assistant('Hidden'), user('More'), assistant('Hidden')]));
  const session = await getSession(actor, 'chat');
  expect(session.title).toBeNull();
  expect(session.turns).toMatchObject([1, 2].map((number) => ({ number, text: null, reply: null, input_tokens: 100 })));
  expect((await listCalls(actor, { session: 'chat', turn: 2 })).calls).toMatchObject([{ steps: null }]);
});

test('the start of an id names a session only if no other has it, and a whole id wins', async () => {
  const actor = teamActor();
  await storedIds(
    actor,
    ['ab', 'abc1', 'abd%'].map((session) => chatRecord({ session })),
  );
  const completed = ['ab', 'abc', 'abd', 'a%'].map((start) => completeSessionId(actor, start));
  expect(await Promise.all(completed)).toEqual(['ab', 'abc1', 'abd%', 'a%']);
  await expect(completeSessionId(actor, 'a')).rejects.toThrow(/Several sessions .* ab, abc1, abd%/);
});
