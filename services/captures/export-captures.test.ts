import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { exportCaptures } from './export-captures';
import { storeCaptures } from './store-captures';

useTestDatabase();

const reply = callsTool('call_9fQ2xL0aZ', 'lookup');
const records = [
  chatRecord({
    id: '1',
    reply,
    timestamp: '2026-06-01T00:00:00.000Z',
    duration_ms: 100,
    origin: 'gateway',
    ttft_ms: 20,
  }),
  chatRecord({
    id: '2',
    history: [user('Hello'), reply, toolResult('call_9fQ2xL0aZ', 'Error: down')],
    timestamp: '2026-06-01T00:00:05.000Z',
  }),
  chatRecord({
    id: '3',
    reply: assistant(`Key: sk-ant-api03-${'aB3dE6gH9'.repeat(10)}`),
    user: 'u',
    replyModel: 'no-such-model',
  }),
  {
    id: '4',
    calls: [chatRecord(), chatRecord()],
    run: 'r',
    prompt: 'p',
    trial: 2,
    assertions: [{ type: 't', passed: false }],
  },
  {
    id: '5',
    request: { model: 'gpt-5-mini', messages: [user('Hello')] },
    response: { status: 429, body: 'Slow down' },
  },
];

async function exported(actor) {
  const lines = [];
  for await (const record of exportCaptures(actor)) lines.push(JSON.parse(JSON.stringify(record)));
  return lines;
}

const comparable = (captures) =>
  captures
    .map(({ id: _id, team: _team, run_id: _run, cause: _cause, record: _record, ...rest }) => rest)
    .sort((a, b) => a.source_id.localeCompare(b.source_id));

test.each([true, false])(
  'an export reads back the same, and adds nothing where it came from (content kept: %s)',
  async (keep) => {
    const [source, copy] = [teamActor(), teamActor()];
    await setKeepContent(LOCAL_ACTOR, source.team, keep);
    const originals = await details(await storedIds(source, records));
    const lines = await exported(source);

    expect((await storeCaptures(source, lines)).map(({ status }) => status)).toEqual(records.map(() => 'duplicate'));
    const copies = await details((await storeCaptures(copy, lines, { team: copy.team })).map(({ id }) => id));
    expect(comparable(copies)).toEqual(comparable(originals));
  },
);

test('an export longer than a page is whole', async () => {
  const actor = teamActor();
  await storedIds(
    actor,
    Array.from({ length: 230 }, (_, n) => chatRecord({ id: `${n}`, timestamp: '2026-06-01T00:00:00.000Z' })),
  );
  expect(new Set((await exported(actor)).map(({ id }) => id)).size).toBe(230);
});
