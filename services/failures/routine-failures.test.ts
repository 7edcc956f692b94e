import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { countCaptures } from '@/services/captures/counts/count-captures';
import { listCaptures } from '@/services/captures/list-captures';
import { summarizeCosts } from '@/services/costs/summarize-costs';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { dropContent } from '@/services/erasure/drop-content';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { lookupVisit } from '@/testing/visits';
import { listFailureGroups } from './list-failure-groups';
import { listSignalGroups } from './list-signal-groups';

useTestDatabase();

const bash = (command, output?) => ({
  name: 'Bash',
  arguments: { command },
  result: output === undefined ? 'ok' : `Exit code 1\n${output}`,
});
const edit = { name: 'Edit', arguments: {}, result: 'ok' };
const missed = { ...edit, result: '<tool_use_error>String to replace not found in file.</tool_use_error>' };
const red = bash('go test', '--- FAIL: TestSum (0.1s)');
const locked = bash('git add .', "fatal: Unable to create '/a/.git/index.lock': File exists.");
const frozen = bash('./ship', 'Error: the stage is frozen');
const tracker = { name: 'mcp__tracker__find', arguments: {}, result: 'ok' };
const broken = { ...tracker, result: 'Error: the index is rebuilding' };
const badGateway = bash('gh pr list', 'gh: Bad Gateway (HTTP 502)');
const load = { name: 'Skill', arguments: { skill: 'ship' }, result: 'Launching skill: ship' };
const refused = (call, reason = '') => ({
  ...call,
  result: `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${reason}`,
});

/** One turn of a log, with a capture for each tool call. */
const turn = (session, calls, more = {}) =>
  calls.map((call, at) =>
    chatRecord({
      origin: 'claude-code',
      request: { messages: at === 0 ? [{ role: 'user', content: `Work on ${session}.` }] : [] },
      session,
      cost_usd: 1,
      timestamp: new Date(Date.UTC(2026, 2, 1, 9, 0, at)).toISOString(),
      tool_calls: [{ id: `call-${at}`, ...call }],
      ...more,
    }),
  );

test.each([
  ['an edit-and-test cycle', [red, edit, red, edit, red, edit, bash('go test')], 0, 0],
  ['a test that is run again unchanged', [red, red, red], 0, 1],
  ['a test that no edit turns green', Array(5).fill([red, edit]).flat(), 0, 1],
  ['slips that are fixed', [missed, edit, missed, edit, missed, edit], 0, 0],
  ['a slip that is repeated', [missed, missed, missed, edit], 3, 1],
  ['a fault that is worked around', [locked, bash('rm .git/index.lock'), bash('git add .')], 1, 0],
  ['a fault that stays', [locked, bash('ls'), locked, bash('ls'), locked], 3, 1],
  ['an unknown error that the next call fixes', [frozen, bash('./ship --stage two')], 0, 0],
  ['an unknown error that is left', [frozen, bash('ls'), edit], 1, 0],
  ['an unknown error whose retry the person refuses', [frozen, refused(bash('./ship --force'))], 1, 0],
  ['an outage that a retry cures', [badGateway, bash('gh pr list')], 0, 0],
  ["a server's error that a retry cures", [broken, tracker], 0, 0],
  ["a server's error that is left", [broken, edit, { ...tracker, name: 'mcp__tracker__list' }], 1, 0],
])('%s is judged the same whether it comes at once or call by call', async (_, calls, failures, stuck) => {
  const actor = teamActor();
  await storedIds(actor, turn('whole', calls));
  for (const record of turn('live', calls)) {
    await storedIds(actor, [record]);
    await listFailureGroups(actor);
  }
  const sessions = await pg()`
    select failures, coalesce((signals->>'stuck')::int, 0) as stuck from sessions where team = ${actor.team}`;
  expect([...sessions]).toEqual(Array(2).fill({ failures, stuck }));
  expect((await summarizeCosts(actor, {})).failing.captures).toBe(2 * failures);
});

const faultsOf = async (actor) =>
  (await listFailureGroups(actor, { routine: false })).map(({ sessions, skill }) => [sessions, skill]);
const wrongFlag = [bash('gh pr diff --stat', 'unknown flag: --stat'), bash('gh pr diff')];

test.each([
  ["a server's error", [broken, tracker], [[3, null]]],
  ['a wrong flag under a skill', [load, ...wrongFlag], [[3, 'ship']]],
  ['a wrong flag under no skill', wrongFlag, []],
  ['an edit that misses under a skill', [load, missed, edit], []],
])('%s, fixed each time, is judged again in every session when a third meets it', async (_, calls, faults) => {
  const [live, whole] = [teamActor(), teamActor()];
  for (const session of ['a', 'b', 'c']) {
    expect(await faultsOf(live)).toEqual([]);
    for (const actor of [live, whole]) await storedIds(actor, turn(session, calls));
  }
  for (const actor of [live, whole]) {
    expect(await faultsOf(actor)).toEqual(faults);
    const [{ failures }] = await pg()`select sum(failures)::int as failures from sessions where team = ${actor.team}`;
    expect(failures).toBe(3 * faults.length);
  }
});

test.each([
  ['one that the next try gets past', [[1, 503, 200]], 0],
  ['one that ends the session', [[1, 200, 503]], 1],
  ['three in a row', [[1, 503, 503, 503, 200]], 3],
  ["a refusal of the team's own request", [[1, 429, 200]], 1],
  ['three sessions on three days', [1, 2, 3].map((day) => [day, 503, 200]), 0],
  ['three sessions on one day', Array(3).fill([1, 503, 200]), 3],
])("a provider's errors: %s", async (_, sessions, failures) => {
  const actor = teamActor();
  for (const [number, [day, ...statuses]] of sessions.entries()) {
    const calls = statuses.map((status, at) =>
      chatRecord({
        session: `s${number}`,
        timestamp: new Date(Date.UTC(2026, 2, day, 9, number, at)).toISOString(),
        ...(status !== 200 && { response: { status, body: { error: { message: 'Not now' } } } }),
      }),
    );
    await storedIds(actor, calls);
    await listFailureGroups(actor);
  }
  expect((await listCaptures(actor, { failing: true, routine: false })).items).toHaveLength(failures);
});

test("one fault is one group in every client's shell", async () => {
  const actor = teamActor();
  await storedIds(actor, turn('a', [locked]));
  expect(await listFailureGroups(actor)).toMatchObject([{ tool: 'Bash', sessions: 1 }]);
  await storedIds(actor, turn('b', [{ ...locked, name: 'exec_command', arguments: { cmd: 'git add .' } }]));
  expect(await listFailureGroups(actor)).toMatchObject([{ tool: 'shell', sessions: 2 }]);
});

test('a team that keeps usage only is told where an agent was stuck', async () => {
  const actor = teamActor();
  await setKeepContent(LOCAL_ACTOR, actor.team, false);
  await storedIds(actor, [...turn('a', [locked, locked, locked]), ...turn('b', [locked, red, frozen])]);
  await listFailureGroups(actor);
  const stuck = await pg()`select session, times from signals where team = ${actor.team} and kind = 'stuck'`;
  expect([...stuck]).toEqual([{ session: 'a', times: 3 }]);
});

test("a deleted session's error stays as the example of no group that it has passed through", async () => {
  const actor = teamActor();
  const failing = (path) => bash('./ship', `Error: the stage ${path} is frozen`);
  await storedIds(actor, turn('a', [failing('/private/plan'), bash('./ship')]));
  await storedIds(actor, turn('b', [failing('/open/plan')]));
  await listFailureGroups(actor);
  await deleteCaptures(LOCAL_ACTOR, { team: actor.team, kind: 'session', target: 'a', confirm: true });
  expect(await listFailureGroups(actor)).toMatchObject([{ example: expect.stringContaining('/open/plan') }]);
});

test.each([true, false])('routine failures are failing, and are counted apart (content kept: %s)', async (keep) => {
  const actor = teamActor();
  await setKeepContent(LOCAL_ACTOR, actor.team, keep);
  await storedIds(actor, turn('a', [red, edit, missed, locked]));
  const found = async (filters) => (await listCaptures(actor, filters)).items.map(({ routine }) => routine);
  expect(await found({ failing: true })).toEqual([false, true, true]);
  expect(await found({ failing: true, routine: false })).toEqual([false]);
  expect(await found({ routine: true, origin: 'claude-code' })).toEqual([true, true]);
  expect(await countCaptures(actor)).toMatchObject({ captures: 4, failing: 3, routine: 2 });
  expect(await countCaptures(actor, { session: 'a' })).toMatchObject({ captures: 4, failing: 3, routine: 2 });
  expect((await summarizeCosts(actor, {})).failing.cost_usd).toBe(1);
  expect(await listFailureGroups(actor, { routine: false })).toMatchObject([{ captures: 1, routine: false }]);
});

test("a result that the gateway's next request brings is classed and searched, whichever is stored first", async () => {
  const actor = teamActor();
  const result = `Exit code 1\n${'=== RUN TestOther\n'.repeat(90)}zanzibar\n${'ok\n'.repeat(300)}--- FAIL: TestSum (0s)`;
  for (const record of lookupVisit({ order: 1, day: 1, result })) await storedIds(actor, [record]);
  for (const record of lookupVisit({ order: 2, day: 2, result }).toReversed()) await storedIds(actor, [record]);
  expect(await listFailureGroups(actor)).toMatchObject([{ routine: true, captures: 2, sessions: 2, skill: null }]);
  expect((await listCaptures(actor, { q: 'zanzibar', routine: true })).items).toHaveLength(2);
  expect(await listFailureGroups(actor, { skill: 'orders' })).toMatchObject([{ captures: 2 }]);
  expect(await listFailureGroups(actor, { skill: 'other' })).toEqual([]);
});

test("a trial's failure is never routine", async () => {
  const actor = teamActor();
  await storedIds(actor, [chatRecord({ run: 'nightly', prompt: 'sum', tool_calls: [red] })]);
  expect(await listFailureGroups(actor)).toMatchObject([{ error: 'Failed test TestSum', routine: false }]);
});

test('causes rank by the sessions and people that met them', async () => {
  const actor = teamActor();
  const [noGo, noJq] = ['go', 'jq'].map((name) => bash(name, `zsh: command not found: ${name}`));
  await storedIds(actor, [
    ...turn('a', [locked, locked, locked, locked, locked, noGo, noJq, noJq], { user: 'one' }),
    ...turn('b', [noJq], { user: 'one' }),
    ...turn('c', [noGo], { user: 'two' }),
  ]);
  expect(await listFailureGroups(actor)).toMatchObject([
    { error: 'Command not found: go', sessions: 2, people: 2 },
    { error: 'Command not found: jq', sessions: 2, people: 1 },
    { category: 'lock', sessions: 1, captures: 5 },
  ]);
});

test("search finds a capture by its session's id, or the start of it", async () => {
  const actor = teamActor();
  const id = '5b613073-e70b-48a1-b6ae-c6aaa99ec2b1';
  const plain = { request: { messages: [] } };
  await storedIds(actor, [...turn(id, [edit, red], plain), ...turn('ticket-7', [edit], plain)]);
  await listFailureGroups(actor);
  const found = async (q, by = actor) => (await listCaptures(by, { q })).items.map(({ session }) => session);
  for (const q of [id, id.slice(0, 8), id.slice(0, 14)]) expect(await found(q)).toEqual([id, id]);
  expect(await found('ticket-7')).toEqual(['ticket-7']);
  for (const q of [id, id.slice(0, 8), 'ticket-7']) expect(await found(q, teamActor())).toEqual([]);
});

test('refusals are grouped by what was asked or said, and corrections by their topic', async () => {
  const actor = teamActor();
  await storedIds(actor, [
    ...turn('a', [
      refused(bash('git add . && git push'), 'Never push.'),
      refused(edit, 'Ask first'),
      refused(bash('rm a')),
    ]),
    ...turn('b', [refused(bash('cd x; git push -f')), refused(edit, 'ask first!'), refused(edit, 'Too long')]),
  ]);
  const { refusals } = await listSignalGroups(actor);
  expect(refusals.map(({ tool, subject, sessions }) => [tool, subject?.toLowerCase(), sessions])).toEqual([
    ['Edit', expect.stringContaining('ask first'), 2],
    ['Bash', 'git push', 2],
  ]);
  expect(refusals[1]?.examples).toMatchObject([{ session: 'a', words: 'Never push.' }, { words: null }]);
  expect(await listFailureGroups(actor)).toEqual([]);

  await pg()`
    insert into reviews (turn_id, capture_id, team, model, correction, quote, topic, skill)
    select id, capture_id, team, 'm', 'Wrong.', 'not ' || session, case session when 'a' then 'Skips tests' else 'skips tests' end, 'ship'
    from turns where team = ${actor.team}`;
  await pg()`insert into stale_sessions (team, session) select team, session from sessions where team = ${actor.team}`;
  const { corrections } = await listSignalGroups(actor, { skill: 'ship', origin: 'claude-code' });
  expect(corrections).toMatchObject([{ skill: 'ship', sessions: 2 }]);
  expect(corrections[0]?.examples.map(({ words }) => words).sort()).toEqual(['not a', 'not b']);
  expect(await listSignalGroups(actor, { skill: 'other' })).toEqual({ refusals: [], corrections: [] });
  expect(await listSignalGroups(teamActor())).toEqual({ refusals: [], corrections: [] });
});

test.each([
  ['a fault with other calls between', [locked, bash('ls'), locked, bash('ls'), locked], [{ tool: 'Bash', times: 3 }]],
  ['a slip that is repeated', [missed, missed, missed, edit], [{ tool: 'Edit', times: 3 }]],
  [
    'one program with three errors',
    ['frozen', 'full', 'gone'].map((is) => bash('./ship', `Error: the stage is ${is}`)),
    [],
  ],
])('%s has the same `stuck` signals as its content expires, call by call', async (_, calls, expected) => {
  const actor = teamActor();
  for (const id of await storedIds(actor, turn('old', calls))) {
    await refreshSessions(actor);
    await pg().begin((tx) => dropContent(tx, actor.team, [id]));
    await refreshSessions(actor);
    expect([...(await pg()`select tool, times from signals where team = ${actor.team}`)]).toEqual(expected);
  }
});
