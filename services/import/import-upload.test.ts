import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { captureLine, claude, codex, gemini, otlp } from '@/core/importers/fixtures/samples';
import { LISTED_AT_MOST } from '@/core/importers/report';
import { exportCaptures } from '@/services/captures/export-captures';
import { getCapture } from '@/services/captures/get-capture';
import { listCaptures } from '@/services/captures/list-captures';
import { useTestDatabase } from '@/testing/database';
import { totals, upload } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { importUpload } from './import-upload';

useTestDatabase();

const lines = (count) => jsonLines(Array.from({ length: count }, (_, id) => captureLine(id)));

async function exported(actor) {
  const records = [];
  for await (const { team: _, ...record } of exportCaptures(actor)) records.push(record);
  return records;
}

describe('an upload', () => {
  it('passes over unrelated JSON from a folder, but not a file that was chosen or is broken', async () => {
    const read = async (body, in_folder) => (await upload(teamActor(), body, { file: 'a.json', in_folder })).report;
    expect(await read('{"theme": "dark"}', true)).toMatchObject({ passed_over: ['a.json'], rejected_count: 0 });
    expect(await read('{"theme": "dark"}', false)).toMatchObject({ passed_over: [], rejected_count: 1 });
    expect(await read('{"request":', true)).toMatchObject({ passed_over: [], rejected_count: 1 });
  });

  it('reports bad lines by number, keeps the rest, and adds nothing the second time', async () => {
    const actor = teamActor();
    const foreign = captureLine('x', { team: 'someone-else' });
    const body = `not json\n${lines(2)}${jsonLines([foreign, { note: 1 }])}{"request":`;
    const { report } = await upload(actor, body, { file: 'a.jsonl' });
    expect(report).toMatchObject({ imported: 2, duplicates: 0, rejected_count: 4 });
    expect(report.rejected.map(({ file, line }) => `${file}:${line}`)).toEqual([1, 4, 5, 6].map((n) => `a.jsonl:${n}`));
    expect((await upload(actor, gzipSync(body))).report).toMatchObject({
      imported: 0,
      duplicates: 2,
      rejected_count: 4,
    });
  });

  it('keeps the digits of 64-bit ids, and lines apart that differ only in them', async () => {
    const actor = teamActor();
    const ids = ['12345678901234567891', '12345678901234567892'];
    const call = (id) => `{"function":{"name":"get","arguments":"{\\"order\\":${id}}"}}`;
    const line = (id) => `{"id":${id},"request":{},"response":{"choices":[{"message":{"tool_calls":[${call(id)}]}}]}}`;
    await upload(actor, ids.map(line).join('\n'));
    const { items } = await listCaptures(actor, {});
    expect(items.map(({ source_id }) => source_id).sort()).toEqual(ids);
    expect((await getCapture(actor, items[0].id)).tool_calls[0].arguments).toEqual({ order: items[0].source_id });
  });

  it('is refused for a team that the key may not add to', async () => {
    await expect(upload(teamActor('viewer'), lines(1))).rejects.toMatchObject({ code: 'forbidden' });
    await expect(upload(teamActor(), lines(1), { team: 'other' })).rejects.toMatchObject({ code: 'forbidden' });
  });

  it('loses no batch to NUL, a lone surrogate or an empty id', async () => {
    const actor = teamActor();
    const odd = ['a\0b', 'a\ud800b'].flatMap((text) => [
      captureLine(text, { user: text, session: text, model: text, tool_calls: [{ name: text, error: text }] }),
      claude.reply(text, claude.text(text), 1, { sessionId: text, cwd: text }),
      otlp.request(otlp.span(text.charCodeAt(1) % 7, null, { ...otlp.chat(1, 1), 'user.id': text }, { name: text })),
    ]);
    const { report } = await upload(actor, jsonLines([...odd, captureLine(1, { id: '' }), captureLine(2, { id: '' })]));
    expect(report).toMatchObject({ imported: 8, rejected: [] });
  });

  it('counts every bad line, and lists only so many', async () => {
    const { report } = await upload(teamActor(), `${'x\n'.repeat(200_000)}${lines(1)}`);
    expect(report).toMatchObject({ imported: 1, rejected_count: 200_000 });
    expect(report.rejected).toHaveLength(LISTED_AT_MOST);
  });

  it('is read past 10 MB', async () => {
    const big = Array.from({ length: 12 }, (_, id) => captureLine(id, { note: `${id} `.repeat(500_000) }));
    expect((await upload(teamActor(), jsonLines(big))).report).toMatchObject({ imported: 12, rejected: [] });
  });

  it('that breaks off is an error that says what was kept', async () => {
    const actor = teamActor();
    async function* cut() {
      yield Buffer.from(lines(4).slice(0, -20));
      throw new Error('aborted');
    }
    const { report, fault } = await importUpload(actor, cut());
    expect(fault.message).toMatch(/aborted.*Kept 3 captures/);
    expect(report).toMatchObject({ imported: 3, rejected: [{ line: 4 }] });
    expect((await upload(actor, lines(4))).report).toMatchObject({ imported: 1, duplicates: 3 });
  });

  it('in cut or damaged gzip is an error, and keeps every whole line', async () => {
    const packed = gzipSync(lines(300));
    const cut = await upload(teamActor(), packed.subarray(0, -4));
    expect(cut.fault.message).toMatch(/gzip data is cut.*Kept 300 captures/);
    const damaged = await upload(teamActor(), Buffer.concat([packed.subarray(0, -8), Buffer.alloc(8, 1)]));
    expect(damaged.fault.message).toContain('damaged');
  });

  it('stops at the limit on its unpacked size', async () => {
    const { fault } = await upload(teamActor(), gzipSync(lines(2000)), { limit: 300_000 });
    expect(fault).toMatchObject({ code: 'too_large', message: expect.stringContaining('once unpacked') });
  });

  it.each(['\0', '\n', '{}\n'])('that is a gzip bomb of %j is refused before its end', async (filler) => {
    const member = gzipSync(filler.repeat(2 ** 24));
    let sent = 0;
    async function* bomb() {
      for (; sent < 600; sent++) yield member;
    }
    expect((await importUpload(teamActor(), bomb())).fault).toMatchObject({ code: 'too_large' });
    expect(sent).toBeLessThan(20);
  });
});

describe('logs and traces', () => {
  const log = [
    claude.user('Check the stock.'),
    claude.reply('msg_1', claude.text('Looking.'), 1),
    claude.reply('msg_1', claude.toolUse('t1', 'Bash'), 90),
    claude.result('t1', 'No such file', true),
  ];
  const parent = [
    codex.meta('parent'),
    codex.turn('t'),
    codex.says('assistant', 'Hi'),
    codex.counts([100, 9], [100, 9]),
  ];

  it('replace a call by its later state, and never by an earlier one', async () => {
    const actor = teamActor();
    for (const length of [2, 3, 4, 2]) await upload(actor, jsonLines(log.slice(0, length)));
    expect(await totals(actor)).toMatchObject({ captures: 1, output_tokens: 90 });
    const capture = await getCapture(actor, (await listCaptures(actor, {})).items[0].id);
    expect(capture).toMatchObject({ failing: true, text: 'Looking.', tool_calls: [{ error: 'No such file' }] });
    expect(capture.conversation.map(({ role }) => role)).toEqual(['user', 'assistant']);
  });

  it('price one-hour cache writes apart', async () => {
    const actor = teamActor();
    await upload(actor, jsonLines(log));
    expect((await totals(actor)).cost_usd).toBeCloseTo((10 * 3 + 1000 * 0.3 + 50 * 3.75 + 150 * 6 + 90 * 15) / 1e6, 9);
  });

  it("count a fork's inherited history once, under its first session", async () => {
    const actor = teamActor();
    const fork = [codex.meta('child', { forked_from_id: 'parent' }), ...parent, codex.counts([150, 5], [250, 14])];
    for (const lines of [fork, parent, fork]) await upload(actor, jsonLines(lines));
    expect(await totals(actor)).toMatchObject({ captures: 2, input_tokens: 250 });
    expect((await listCaptures(actor, { session: 'parent' })).items).toHaveLength(1);
  });

  it.each([
    [3, 2, 1],
    [1, 2, 3],
  ])('count nested spans once when they come one a request, in the order %d, %d, %d', async (...order) => {
    const actor = teamActor();
    for (const id of order)
      await upload(actor, JSON.stringify(otlp.request(otlp.span(id, id - 1, otlp.chat(100, 10)))));
    expect(await totals(actor)).toMatchObject({ captures: 1, input_tokens: 100 });
  });

  it('count a span and its parent once when their requests come at the same moment', async () => {
    const actor = teamActor();
    const spans = [1, 3, 5, 7].flatMap((id) => [
      otlp.span(id, null, otlp.chat(9, 1)),
      otlp.span(id + 1, id, otlp.chat(9, 1)),
    ]);
    await Promise.all(spans.map((span) => upload(actor, JSON.stringify(otlp.request(span)))));
    expect(await totals(actor)).toMatchObject({ captures: 4, input_tokens: 36 });
  });

  it('give a call the tool results that later requests bring, once each', async () => {
    const actor = teamActor();
    const send = (span) => upload(actor, JSON.stringify(otlp.request(span)));
    const messages = (role, parts) => JSON.stringify([{ role, parts }]);
    const asked = messages(
      'assistant',
      ['a', 'b', 'c'].map((id) => ({ type: 'tool_call', id, name: 'stock' })),
    );
    const answer = messages('tool', [{ type: 'tool_call_response', id: 'c', response: 'seven' }]);
    const ran = (id) => ({ 'gen_ai.tool.name': 'stock', 'gen_ai.tool.call.id': id, 'gen_ai.tool.call.result': id });
    const call = otlp.span(1, null, { ...otlp.chat(100, 10), 'gen_ai.output.messages': asked });
    const tools = [
      otlp.span(2, null, ran('a')),
      otlp.span(3, null, ran('b'), { status: { code: 2, message: 'Down' } }),
    ];
    await send(call);
    await Promise.all(tools.map(send));
    await send(otlp.span(4, null, { ...otlp.chat(150, 5), 'gen_ai.input.messages': answer }));
    for (const span of [call, ...tools]) await send(span);

    expect(await totals(actor)).toMatchObject({ captures: 2, input_tokens: 250 });
    const [failing] = (await listCaptures(actor, { failing: true })).items;
    expect((await getCapture(actor, failing.id)).tool_calls).toMatchObject([
      { result: 'a', error: null, duration_ms: 250 },
      { result: 'b', error: 'Down' },
      { result: 'seven', error: null },
    ]);
  });

  it('come back whole from an export, as do capture lines', async () => {
    const [from, to] = [teamActor(), teamActor()];
    const own = [
      captureLine(1, {
        extra: { kept: true },
        run: 'nightly',
        prompt: 'p',
        assertions: [{ type: 'x', passed: false }],
      }),
      captureLine(2, { timestamp: undefined, id: undefined }),
      { messages: [{ role: 'user', content: 'Hi' }] },
    ];
    const trace = otlp.request(otlp.span(1, null, otlp.chat(100, 10)));
    await upload(from, jsonLines([...log, ...parent, gemini.header, gemini.reply('g1'), trace, ...own]));
    const records = await exported(from);
    expect((await upload(to, jsonLines(records))).report).toMatchObject({ imported: 7, rejected: [] });
    expect(await exported(to)).toEqual(expect.arrayContaining(records));
    expect(await totals(to)).toEqual(await totals(from));
    expect((await upload(from, jsonLines(records))).report).toMatchObject({ imported: 0, duplicates: 7 });
  });
});
