import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { getCosts } from '@/services/costs/get-costs';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { countUnreadSessions, refreshInBackground, refreshSessions } from './refresh-sessions';

useTestDatabase();

const REFUSAL =
  "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nNot yet.";

/** A call as Claude Code's log has it. Each costs a dollar. */
function logged(minute, said, tool_calls = []) {
  return {
    id: `call-${minute}`,
    origin: 'claude-code',
    revision: 1,
    session: 'release',
    timestamp: new Date(Date.UTC(2026, 2, 1, 9, minute)).toISOString(),
    cost_usd: 1,
    dialect: 'anthropic-messages',
    request: { model: 'claude-sonnet-4-5', messages: said.map((content) => ({ role: 'user', content })) },
    response: { type: 'message', role: 'assistant', content: [], usage: { input_tokens: 100, output_tokens: 10 } },
    tool_calls,
  };
}

const CALLS = [
  logged(0, ['Ship it.'], [{ id: 'a', name: 'Skill', arguments: { skill: 'ship' }, result: 'Launching skill: ship' }]),
  logged(1, [], [{ id: 'b', name: 'Bash', arguments: { command: 'git push' }, result: REFUSAL, error: true }]),
  logged(2, []),
  logged(3, ['What changed?'], [{ id: 'c', name: 'Bash', arguments: { command: 'git diff' }, result: 'A line.' }]),
  logged(4, ['[Request interrupted by user]', 'Only the names.']),
];

const TURNS = [
  { calls: 3, skills: ['ship'], ending: 'answered', failures: 0, signals: ['declined'] },
  { calls: 1, skills: [], ending: 'interrupted', failures: 0, signals: ['interrupted'] },
  { calls: 1, skills: [], ending: 'answered', failures: 0, signals: null },
];

async function turnsOf(actor) {
  await refreshSessions(actor);
  const rows = await pg()`
    select calls, skills, ending, failures, (select json_agg(kind) from signals where turn_id = turns.id) as signals
    from turns where team = ${actor.team} order by number`;
  return [...rows];
}

async function costOfShip(actor) {
  return (await getCosts(actor, { skill: 'ship' })).total.cost_usd;
}

test('a session has the same turns in whatever order its calls arrive, and whenever it is read', async () => {
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(CALLS, { minLength: CALLS.length }), async (calls) => {
      const actor = teamActor();
      for (const call of calls) {
        await storedIds(actor, [call]);
        await refreshSessions(actor);
      }
      expect(await turnsOf(actor)).toEqual(TURNS);
      expect(await costOfShip(actor)).toBe(3);
    }),
    { seed: 17, numRuns: 6 },
  );
});

test('a session that arrives whole is analysed as it is stored', async () => {
  const actor = teamActor();
  await storedIds(actor, CALLS);
  expect(await pg()`select from stale_sessions where team = ${actor.team}`).toHaveLength(0);
  expect(await turnsOf(actor)).toEqual(TURNS);
  expect(await costOfShip(actor)).toBe(3);
});

test.each([
  ['Done.', 'Yes, please', ['ship']],
  ['Which branch should it go to?', 'the release branch', ['ship']],
  ['Done.', 'Now fix the cart', []],
  ['Anything else?', 'Find out why the cart loses its items when somebody signs in on a second device.', []],
  ['Anything else?', '/review', []],
])('after the answer %j, the message %j is a turn of %j, with no content kept', async (text, said, skills) => {
  const actor = teamActor();
  await setKeepContent(LOCAL_ACTOR, actor.team, false);
  const answer = logged(1, []);
  answer.response.content = [{ type: 'text', text }];
  await storedIds(actor, [CALLS[0], answer, logged(2, [said])]);
  expect((await turnsOf(actor)).map((turn) => turn.skills)).toEqual([['ship'], skills]);
});

test('the background job gives turns to captures that an earlier version stored, and keeps their cost', async () => {
  const actor = teamActor();
  const ids = await storedIds(actor, CALLS);
  await pg()`update captures set events = null, carries_skill = false where team = ${actor.team}`;
  await pg()`update capture_contents set event_texts = null where capture_id = any(${ids}::uuid[])`;
  for (const table of ['sessions', 'turns', 'signals'])
    await pg()`delete from ${pg()(table)} where team = ${actor.team}`;
  await pg()`insert into stale_sessions (team, session, reread) values (${actor.team}, 'release', true)`;
  expect(await turnsOf(actor)).toEqual([]);
  expect(await countUnreadSessions(actor)).toBe(1);

  await refreshInBackground(actor, new AbortController().signal);
  expect(await countUnreadSessions(actor)).toBe(0);
  expect(await turnsOf(actor)).toEqual(TURNS);
  expect(await costOfShip(actor)).toBe(3);
  expect((await getCosts(actor, {})).total).toMatchObject({ captures: 5, cost_usd: 5 });
  const [{ event_texts }] = await pg()`select event_texts from capture_contents where capture_id = ${ids[1]}`;
  expect(event_texts).toEqual(['Not yet.']);
});

test('a deleted session leaves no row behind', async () => {
  const actor = teamActor();
  await storedIds(actor, CALLS);
  expect(await turnsOf(actor)).toHaveLength(3);
  await deleteCaptures(LOCAL_ACTOR, { team: actor.team, kind: 'session', target: 'release', confirm: true });
  for (const table of ['sessions', 'turns', 'signals', 'stale_sessions'])
    expect(await pg()`select from ${pg()(table)} where team = ${actor.team}`).toHaveLength(0);
});
