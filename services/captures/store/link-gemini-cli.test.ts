import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { getSession } from '@/services/sessions/get-session';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { useTestDatabase } from '@/testing/database';
import { details, storedIds, teamActor } from '@/testing/stored-captures';

// The requests are model-written, in the shapes that Gemini CLI's source gives them.

useTestDatabase();

const partsOf = (parts) => parts.map((part) => (typeof part === 'string' ? { text: part } : part));
const user = (...parts) => ({ role: 'user', parts: partsOf(parts) });
const model = (...parts) => ({ role: 'model', parts: partsOf(parts) });
const calls = (name, args = {}) => ({ functionCall: { name, args } });
const result = (name) => ({ functionResponse: { name, response: { output: 'ok' } } });

const MAIN = { system: 'You are Gemini CLI.', tools: ['invoke_agent'] };
const SUB_AGENT = {
  system:
    'Important Rules:\n* You are running in a non-interactive mode. You CANNOT ask the user for input or clarification.',
  tools: ['glob', 'complete_task'],
};
const SUMMARISER = {
  system: 'You are a specialized system component responsible for distilling chat history into XML.',
  tools: [],
};
const CONTEXT = "<session_context>\nThe project's temporary directory is: /tmp/shop\n</session_context>";

const recordsOf = (exchanges, hour = 9) =>
  exchanges.map(([{ system, tools }, contents, content], at) => ({
    origin: 'gateway',
    dialect: 'gemini',
    timestamp: new Date(Date.UTC(2026, 5, 1, hour, 0, at)).toISOString(),
    request: {
      contents,
      systemInstruction: user(system),
      tools: [{ functionDeclarations: tools.map((name) => ({ name })) }],
    },
    response: { candidates: [{ content, finishReason: 'STOP' }], modelVersion: 'gemini-2.5-pro' },
  }));

const starts = model(
  calls('invoke_agent', { agent_name: 'generalist', prompt: 'Count the files' }),
  calls('invoke_agent', { agent_name: 'codebase_investigator', prompt: 'Find the cart' }),
);
const one = [user(CONTEXT, 'One'), starts, user(result('invoke_agent'), result('invoke_agent')), model('Done.')];
const two = [user('Two'), model('Done again.')];
const investigation = user('Your task is to investigate this objective:\n<objective>\nFind the cart\n</objective>');
const counting = [user('Count the files'), model(calls('glob')), user(result('glob'))];
const draft = [...one, user('Generate a new <state_snapshot>.'), model('<state_snapshot>A cart.</state_snapshot>')];
const summary = 'One thing was missing.\n<state_snapshot>A cart, and three files.</state_snapshot>';
const compacted = [user(CONTEXT, summary), model('Got it. Thanks for the additional context!'), ...two, user('Three')];
const SESSION = recordsOf([
  [MAIN, one.slice(0, 1), starts],
  [SUB_AGENT, counting.slice(0, 1), counting[1]],
  [SUB_AGENT, [investigation], model(calls('complete_task'))],
  [SUB_AGENT, counting, model(calls('complete_task'))],
  [MAIN, one.slice(0, 3), one[3]],
  [MAIN, [...one, two[0]], two[1]],
  [SUMMARISER, draft.slice(0, -1), draft.at(-1)],
  [SUMMARISER, [...draft, user('Critically evaluate the <state_snapshot>.')], model(`${summary}\n`)],
  [MAIN, compacted, model(calls('glob'))],
  [MAIN, [...compacted, model(calls('glob')), user(result('glob'))], model('All done.')],
]);

test.each([
  ['in one batch', [SESSION], true],
  ['one by one', SESSION.map((record) => [record]), true],
  ['backwards', SESSION.toReversed().map((record) => [record]), true],
  ['with no content kept', SESSION.map((record) => [record]), false],
])('sub-agents and a compacted history stay in their session, stored %s', async (_, batches, keep) => {
  const actor = teamActor();
  await setKeepContent(LOCAL_ACTOR, actor.team, keep);
  for (const batch of batches) await storedIds(actor, batch);
  const found = await pg()`
    select session, count(*) filter (where answer_id is not null)::int as answered
    from captures where team = ${actor.team} group by session`;
  expect([...found]).toMatchObject([{ answered: 3 }]);
  expect((await getSession(actor, found[0].session)).turns).toMatchObject([
    { text: keep ? 'One' : null, calls: 5, sub_agents: 2, signals: [] },
    { text: keep ? 'Two' : null, calls: 3, signals: ['compacted'] },
    { text: keep ? 'Three' : null, calls: 2, signals: [] },
  ]);
});

test('a sub-agent joins the latest reply that gave its brief, and none if no reply did', async () => {
  const actor = teamActor();
  const [abandoned] = recordsOf([[MAIN, [user(CONTEXT, 'Other')], starts]], 8);
  const [stray] = recordsOf([[SUB_AGENT, [user('Count the tests')], model('Five.')]], 10);
  const ids = [];
  for (const record of [abandoned, SESSION[0], SESSION[4], SESSION[1], stray])
    ids.push(...(await storedIds(actor, [record])));
  const sessions = (await details(ids)).map(({ session }) => session);
  expect(sessions.map((session) => sessions.indexOf(session))).toEqual([0, 1, 1, 1, 4]);

  await deleteCaptures(LOCAL_ACTOR, { team: actor.team, kind: 'session', target: sessions[1], confirm: true });
  expect(await pg()`select from turn_links where capture_id = any(${ids.slice(1, 4)}::uuid[])`).toHaveLength(0);
});
