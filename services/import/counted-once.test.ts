import { describe, expect, it } from 'vitest';
import { jsonLines, readText } from '@/core/importers/fixtures/read-text';
import { at, claude, codex, otlp } from '@/core/importers/fixtures/samples';
import { listCaptures } from '@/services/captures/list-captures';
import { storeCaptures } from '@/services/captures/store-captures';
import { useTestDatabase } from '@/testing/database';
import { totals, upload } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';

useTestDatabase();

async function importAll(logs: unknown[][], actor = teamActor()) {
  for (const lines of logs) expect((await upload(actor, jsonLines(lines))).report.rejected).toEqual([]);
  return totals(actor);
}

function reply(id: string, second: number, input_tokens: number, block: object, fields = {}) {
  const line = claude.reply(id, block, 0, { timestamp: at(second), ...fields });
  return { ...line, message: { ...line.message, stop_reason: 'end_turn', usage: { input_tokens, output_tokens: 10 } } };
}

describe.each([
  ['a word', 'ocgo', () => ({})],
  ['a word, with one request id', 'ocgo', () => ({ requestId: 'relay' })],
  ['a word, with request ids of their own', 'msg_1', (second) => ({ requestId: `req_${second}` })],
  ['what looks like a real one', 'msg_01Hq7ZkP3vXw9LbN2cRt5YdA', () => ({})],
])('a relay that gives every reply the same id: %s', (_, id, fieldsAt) => {
  const says = (second, input, block) => reply(id, second, input, block, fieldsAt(second));
  const first = [
    claude.user('Stock?'),
    says(1, 100, claude.text('Looking.')),
    says(1, 100, claude.toolUse('t1', 'Bash')),
    claude.result('t1', '4'),
    says(1, 100, claude.toolUse('t2', 'Bash')),
    claude.result('t2', '5'),
    says(4, 200, claude.text('Nine.')),
    claude.user('Sure?'),
    says(6, 200, claude.text('Yes.')),
  ];
  const other = [claude.user('Price?'), says(20, 400, claude.text('Two euros.'))];
  const resumed = [...first, claude.user('Thanks'), says(30, 800, claude.text('Welcome.'))];
  const inSession = (sessionId, lines) => lines.map((line) => ({ ...line, sessionId }));

  it('keeps its replies apart, and counts their copies once', async () => {
    const logs = [first, inSession('b', other), inSession('c', resumed), [...first, ...first]];
    for (const order of [logs, logs.toReversed()])
      expect(await importAll(order)).toMatchObject({ captures: 5, input_tokens: 1700, output_tokens: 50 });
  });

  it('fixes what was stored as one capture under that id', async () => {
    const actor = teamActor();
    const [opening, largest] = readText(jsonLines(first)).records;
    const merged = { ...opening, call_key: undefined, usage: largest.usage, revision: largest.revision + 3 };
    await storeCaptures(actor, [merged]);
    expect(await importAll([first, first], actor)).toMatchObject({ captures: 3, input_tokens: 500 });
  });

  it('matches each reply with its own call through the gateway, and no other', async () => {
    const actor = teamActor();
    const seen = (second, input_tokens) => ({
      origin: 'gateway' as const,
      timestamp: at(second),
      request: { messages: [] },
      response: { id, type: 'message', model: 'claude-sonnet-4-5', usage: { input_tokens, output_tokens: 10 } },
    });
    await storeCaptures(actor, [seen(0, 100), seen(3, 200)]);
    expect(await importAll([first, first], actor)).toMatchObject({ captures: 3, input_tokens: 500 });
  });
});

it('keeps a capture that was stored by its message id alone', async () => {
  const actor = teamActor();
  const log = [claude.user('Stock?'), reply('chatcmpl-7', 1, 100, claude.text('Nine.'))];
  const [stored] = await storeCaptures(actor, [{ ...readText(jsonLines(log)).records[0], call_key: undefined }]);
  expect((await upload(actor, jsonLines(log))).report).toMatchObject({ imported: 0, duplicates: 1 });
  expect((await listCaptures(actor, {})).items).toMatchObject([{ id: stored.id, source_id: 'chatcmpl-7' }]);
});

describe('a Codex compaction', () => {
  const record = (response_id: string, input_tokens: number) => ({
    thread_id: 'a',
    response_id,
    usage: { input_tokens, cached_input_tokens: 40, output_tokens: 10, reasoning_output_tokens: 2 },
  });
  const call = (id: string, input: number, total: number[]) => [
    codex.says('assistant', id),
    codex.line('token_usage_record', record(id, input)),
    codex.line('event_msg', {
      type: 'token_count',
      info: {
        last_token_usage: record(id, input).usage,
        total_token_usage: {
          input_tokens: total[0],
          cached_input_tokens: 4 * total[1],
          output_tokens: total[1],
          reasoning_output_tokens: total[1] / 5,
        },
      },
    }),
  ];
  const compacted = codex.line('compacted', { latest_token_usage_record: record('r2', 5000) });
  const opening = [codex.meta('a'), codex.turn('t1'), ...call('r1', 100, [100, 10])];
  const remote = [
    ...opening,
    codex.line('token_usage_record', record('r2', 5000)),
    compacted,
    ...call('r3', 300, [400, 20]),
  ];
  const BILLED = { captures: 3, input_tokens: 5400, output_tokens: 30, unpriced: 0 };

  it.each([
    ['that only a usage record tells of', remote],
    ['that only its compacted line tells of', [...opening, compacted, ...call('r3', 300, [400, 20])]],
    [
      'that every kind of line tells of',
      [...opening, ...call('r2', 5000, [5100, 20]), compacted, ...call('r3', 300, [5400, 30])],
    ],
    ['in a log without token_count events', remote.filter(({ payload }) => payload.type !== 'token_count')],
  ])('counts once: one %s', async (_, log) => {
    const fork = [codex.meta('b', { forked_from_id: 'a' }), ...log];
    expect(await importAll([log, log])).toMatchObject(BILLED);
    if (log.includes(remote[5])) expect(await importAll([fork, log])).toMatchObject(BILLED);
  });

  it('counts once wherever the log had got to when it was imported', async () => {
    expect(await importAll(remote.map((_, end) => remote.slice(0, end + 1)))).toMatchObject(BILLED);
  });

  it('leaves the ids of the other calls as a log without usage records gives them', () => {
    const ids = (log) => readText(jsonLines(log)).records.map(({ id }) => id);
    const older = ids(remote.filter(({ type }) => type !== 'token_usage_record' && type !== 'compacted'));
    expect(ids(remote)).toEqual([older[0], expect.any(String), older[1]]);
  });
});

it.each([
  ['The stock of every lamp in the shop was counted twice this morning.', 1, true],
  ['店内のランプの在庫は今朝二回数えられました。', 1, true],
  ['The stock of every lamp in the shop was counted twice this morning.', 14, false],
  ['-'.repeat(200), 5, false],
])('marks the logged output of %j in %d tokens as estimated: %s', async (text, output_tokens, estimated) => {
  const total = await importAll([[claude.reply('msg_1', claude.text(text), output_tokens)]]);
  expect(total).toMatchObject({ output_tokens, estimated: Number(estimated) });
});

it.each([
  [{ 'acme.units.in': 900 }, {}, 1],
  [{ 'gen_ai.usage.input_tokens': 'NaN', 'gen_ai.usage.output_tokens': 5 }, {}, 1],
  [{ 'gen_ai.usage.total_tokens': 900 }, {}, 1],
  [{}, { status: { code: 2, message: 'Refused' } }, 0],
])('a span with the usage %j and %j has no cost, and counts as %d unpriced', async (usage, fields, unpriced) => {
  const actor = teamActor();
  const span = otlp.span(1, null, { 'gen_ai.request.model': 'gpt-5-mini', ...usage }, fields);
  expect(await importAll([[otlp.request(span)]], actor)).toMatchObject({ captures: 1, unpriced });
  expect((await listCaptures(actor, {})).items).toMatchObject([{ input_tokens: null, cost_usd: null }]);
  expect((await listCaptures(actor, { usage: 'unpriced' })).items).toHaveLength(unpriced);
});

it('gives a stored span the counts that were not understood before', async () => {
  const trace = (usage) => [otlp.request(otlp.span(1, null, { 'gen_ai.request.model': 'gpt-5-mini', ...usage }))];
  const [unread, read] = [trace({}), trace({ input_tokens: 900, output_tokens: 5 })];
  expect(await importAll([unread, read, unread])).toMatchObject({ captures: 1, input_tokens: 900, unpriced: 0 });
});
