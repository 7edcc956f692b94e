import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { CaptureBatcher } from '@/core/captures/capture-batcher';
import { pg } from '@/db/client';
import { getCosts } from '@/services/costs/get-costs';
import { loadTrials } from '@/services/runs/load-trials';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { listCaptures } from './list-captures';
import { storeBatch, storeCaptures } from './store-captures';

useTestDatabase();

const statuses = async (actor, records, labels?) =>
  (await storeCaptures(actor, records, labels)).map(({ status }) => status);

test('the same id and content is a duplicate; other content, or another team, is kept', async () => {
  const actor = teamActor();
  const record = chatRecord({ id: 'a' });
  expect(await statuses(actor, [record, record, chatRecord({ id: 'a', reply: assistant('Other') })])).toEqual([
    'stored',
    'duplicate',
    'stored',
  ]);
  expect(await statuses(actor, [record], { project: 'labelled later' })).toEqual(['duplicate']);
  expect(await statuses(teamActor(), [record])).toEqual(['stored']);
  expect((await getCosts(actor, {})).total).toMatchObject({ captures: 2, input_tokens: 200, output_tokens: 20 });
});

test('a later state of a logged call replaces the earlier, in the totals too, and an earlier state does not', async () => {
  const actor = teamActor();
  const state = (output) => chatRecord({ id: 'msg', origin: 'claude-code', revision: output, tokens: [100, output] });
  expect(await statuses(actor, [state(1), state(2)])).toEqual(['duplicate', 'stored']);
  expect(await statuses(actor, [state(50)])).toEqual(['stored']);
  expect(await statuses(actor, [state(2), state(50)])).toEqual(['duplicate', 'duplicate']);
  expect((await getCosts(actor, {})).total).toMatchObject({ captures: 1, output_tokens: 50 });
});

test('only an admin may name another team, and a viewer may store nothing', async () => {
  const [refused, kept] = await storeCaptures(teamActor('ingest'), [chatRecord({ team: 'theirs' }), chatRecord()]);
  expect(refused).toEqual({ status: 'rejected', reason: expect.stringContaining('"theirs"') });
  expect(kept.status).toBe('stored');
  expect(await statuses(teamActor('viewer'), [chatRecord()])).toEqual(['rejected']);
  expect(await statuses(LOCAL_ACTOR, [chatRecord({ team: 'theirs' })])).toEqual(['stored']);
});

test('NUL, lone surrogates and huge labels are stored, and the content reads back exactly', async () => {
  const nasty = 'a\0b\ud800c';
  const wide = Array.from({ length: 5000 }, (_, index) => String.fromCharCode(0x4e00 + ((index * 7919) % 20000))).join(
    '',
  );
  const record = chatRecord({
    id: nasty,
    history: [user(nasty)],
    reply: assistant(nasty),
    replyModel: wide,
    project: wide,
    user: wide,
    session: nasty + wide,
    run: nasty,
    prompt: nasty,
    assertions: [{ type: nasty, passed: false, [nasty]: nasty }],
  });
  const [capture] = await details(await storedIds(teamActor(), [record]));
  expect(capture.text).toBe(nasty);
  expect(capture.record).toEqual(JSON.parse(JSON.stringify(record)));
  expect((await listCaptures(LOCAL_ACTOR, { session: nasty + wide })).items).toHaveLength(1);
});

test('a row that Postgres cannot hold does not take its batch with it', async () => {
  const records = [1, 2, 3, 4, 5].map((n) => chatRecord({ id: `${n}`, run: 'r', trial: n === 3 ? 2 ** 40 : n }));
  expect(await statuses(teamActor(), records)).toEqual(['stored', 'stored', 'rejected', 'stored', 'stored']);
});

test('single writes are batched and each is answered', async () => {
  const actor = teamActor();
  const writer = new CaptureBatcher((records) => storeBatch(actor, records));
  const outcomes = await Promise.all(
    Array.from({ length: 600 }, (_, index) => writer.write(chatRecord({ id: `${index % 550}` }))),
  );
  expect(outcomes).toEqual(Array(600).fill(undefined));
  expect((await getCosts(actor, {})).total.captures).toBe(550);
});

test('lines with the same run form a run, whose calls are priced one by one', async () => {
  const actor = teamActor();
  const call = chatRecord({ replyModel: 'gemini-2.5-pro', tokens: [150_000, 0] });
  const assertions = [
    { type: 'a', passed: true },
    { type: 'b', passed: false },
  ];
  const [first, second] = await details(
    await storedIds(actor, [
      {
        calls: [call, call],
        run: 'nightly',
        prompt: 'p1',
        trial: 1,
        assertions,
        timestamp: '2026-06-01T00:00:00.000Z',
      },
      chatRecord({ run: 'nightly', prompt: 'p2' }),
    ]),
  );
  expect(second.run_id).toBe(first.run_id);
  // Each call is under the 200,000 tokens at which the higher tier starts; their sum is not.
  expect(first.cost_usd).toBe(0.375);
  expect(await loadTrials(first.run_id)).toMatchObject([
    { prompt_id: 'p1', prompt_text: 'Hello', score: 0.5, passed: false, total_tokens: 300_000 },
    { prompt_id: 'p2', score: 1, passed: true },
  ]);
});

test('a team that keeps usage only has its counts and scores, and no text anywhere', async () => {
  const actor = teamActor();
  await setKeepContent(LOCAL_ACTOR, actor.team, false);
  const history = [user('confidential '.repeat(40))];
  const reply = callsTool('call_usage_only', 'lookup');
  const ids = await storedIds(actor, [
    chatRecord({ history, reply }),
    chatRecord({ history: [...history, reply, toolResult('call_usage_only', 'Error: confidential')] }),
    chatRecord({
      history,
      run: 'r',
      assertions: [{ type: 'response_contains', passed: true, actual: 'confidential' }],
    }),
  ]);
  expect((await details(ids))[0]).toMatchObject({
    input_tokens: 100,
    failing: true,
    score: 0,
    preview: null,
    record: null,
  });
  const [left] = await pg()`
    select (select count(*) from capture_contents where capture_id = any(${ids}::uuid[]))::int as contents,
      (select count(*) from blocks where team = ${actor.team})::int as blocks,
      (select count(*) from trials t where t::text like '%confidential%')::int as trials,
      (select count(*) from captures c where c::text like '%confidential%')::int as captures`;
  expect(left).toEqual({ contents: 0, blocks: 0, trials: 0, captures: 0 });
});
