import { buffer } from 'node:stream/consumers';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '@/core/limits';
import { useTestDatabase } from '@/testing/database';
import { CHAT_PATH, call, capturesOf, useGateway } from '@/testing/gateway';
import { CHAT_REQUEST, CHAT_STREAM_END, chatEvent, chatReply, EVENT_STREAM, replying } from '@/testing/upstream';
import { zstdFrame } from '@/testing/zstd';

useTestDatabase();
const rig = useGateway();

const asking = (content: unknown) => JSON.stringify({ model: 'gpt-5-mini', messages: [{ role: 'user', content }] });

describe('labels', () => {
  it('come from the headers, in UTF-8 or Latin-1', async () => {
    const headers = {
      'x-skillgauge-project': Buffer.from('商店').toString('latin1'),
      'x-skillgauge-user': 'zoë',
      'x-skillgauge-session': 'ours',
      'x-claude-code-session-id': 'theirs',
    };
    await rig.call(CHAT_PATH, { headers, body: Buffer.from(CHAT_REQUEST) });
    expect(await rig.capture()).toMatchObject({ project: '商店', user: 'zoë', session: 'ours', origin: 'gateway' });
  });

  it.each(['x-claude-code-session-id', 'x-opencode-session-id', 'session-id', 'session_id'])(
    'take the session from %s',
    async (name) => {
      await rig.call(CHAT_PATH, { headers: { [name]: 'abc' } });
      expect((await rig.capture()).session).toBe('abc');
    },
  );

  it('default to the default team', async () => {
    await call(rig.gateway.port, CHAT_PATH);
    expect(await capturesOf('default', 1)).toMatchObject([{ project: null, user: null }]);
  });
});

describe('what becomes a capture', () => {
  it('is each billed call, though two be the same, and nothing else', async () => {
    await rig.call('/v1/models', { method: 'GET' });
    await rig.call('/anthropic/v1/messages/count_tokens');
    await rig.call('/gemini/v1beta/models/gemini-2.5-pro:countTokens');
    await rig.call(CHAT_PATH, { method: 'OPTIONS' });
    await Promise.all([rig.call(), rig.call()]);
    const expected = { model: 'gpt-5-mini', input_tokens: 100, output_tokens: 10, cost_usd: 0.000045, ttft_ms: null };
    expect(await rig.captures(2)).toMatchObject([expected, expected]);
  });

  it.each(['', 'chatcmpl-1'])('does not depend on the id "%s" that a provider gives every reply', async (id) => {
    rig.upstream.answer = replying(JSON.stringify({ ...JSON.parse(chatReply()), id }));
    await rig.call();
    await rig.captures(1);
    await Promise.all([rig.call(), rig.call()]);
    await rig.captures(3);
  });

  it('includes the usage of embeddings', async () => {
    const model = 'text-embedding-3-small';
    const data = [{ object: 'embedding', index: 0, embedding: [0.1, 0.2] }];
    rig.upstream.answer = replying(JSON.stringify({ object: 'list', data, model, usage: { prompt_tokens: 5000 } }));
    await rig.call('/v1/embeddings', { body: JSON.stringify({ model, input: 'Hello' }) });
    expect(await rig.capture()).toMatchObject({ model, input_tokens: 5000, cost_usd: 0.0001 });
  });

  it('counts a background reply once, however often it is polled', async () => {
    const reply = { id: 'resp_1', object: 'response', model: 'gpt-5-mini', background: true, output: [] };
    rig.upstream.answer = replying(JSON.stringify({ ...reply, status: 'queued', usage: null }));
    await rig.call('/v1/responses', { body: '{"model":"gpt-5-mini","input":"Hello","background":true}' });
    rig.upstream.answer = replying(
      JSON.stringify({ ...reply, status: 'completed', usage: { input_tokens: 7, output_tokens: 3 } }),
    );
    await rig.call('/v1/responses/resp_1', { method: 'GET' });
    await rig.call('/v1/responses/resp_1', { method: 'GET' });
    rig.upstream.answer = replying(chatReply());
    await rig.call();
    const counted = (await rig.settled()).flatMap((capture) => capture.input_tokens ?? []);
    expect(counted.toSorted()).toEqual([100, 7]);
  });

  it('joins the calls of a conversation that OpenAI holds, with their tool results', async () => {
    const call_id = 'call_9fQ2xL0aZ';
    const turns = [
      ['Stock?', [{ type: 'function_call', call_id, name: 'lookup', arguments: '{}' }]],
      [[{ type: 'function_call_output', call_id, output: 'Error: offline' }], []],
    ];
    for (const [input, output] of turns) {
      rig.upstream.answer = replying(JSON.stringify({ object: 'response', model: 'gpt-5-mini', output }));
      await rig.call('/v1/responses', { body: JSON.stringify({ conversation: 'conv_1', input }) });
    }
    const captures = await rig.captures(2);
    expect(captures.map(({ session }) => session)).toEqual(['conv_1', 'conv_1']);
    expect(captures.flatMap(({ failure }) => failure?.message ?? [])).toEqual([expect.stringContaining('offline')]);
  });

  it('survives NUL, lone surrogates, deep nesting and bodies that are not JSON', async () => {
    const bodies = [
      asking('a\0b\ud800'),
      `{"messages":${'['.repeat(50_000)}${']'.repeat(50_000)}}`,
      Buffer.from([0xff, 0, 1]),
      '',
    ];
    for (const body of bodies) await rig.call(CHAT_PATH, { body });
    expect((await rig.captures(4)).map((capture) => capture.input_tokens)).toEqual([100, 100, 100, 100]);
  });

  it('has a key masked that a stream split across events', async () => {
    const key = `sk-proj-${'Ab3dEf6h'.repeat(6)}`;
    const stream = [key.slice(0, 5), key.slice(5, 20), key.slice(20)].map((content) => chatEvent({ content })).join('');
    rig.upstream.answer = replying(stream + CHAT_STREAM_END, EVENT_STREAM);
    expect((await rig.call(CHAT_PATH, { body: asking(`Use ${key}`) })).text).toBe(stream + CHAT_STREAM_END);
    expect(JSON.stringify(await rig.capture())).not.toContain(key.slice(20));
  });
});

describe('compression', () => {
  it("does not hide the caller's key in an error that quotes it", async () => {
    const key = '0123456789abcdef0123456789abcdef';
    const body = gzipSync(JSON.stringify({ error: { message: `Unknown credential ${key}` } }));
    rig.upstream.answer = (_, response) => response.writeHead(401, { 'content-encoding': 'gzip' }).end(body);
    expect((await rig.call(CHAT_PATH, { headers: { 'api-key': key } })).bytes).toEqual(body);
    expect((await rig.capture()).failure?.message).toBe('HTTP 401: Unknown credential [REDACTED]');
  });

  it.each<[string, (text: string) => Buffer]>([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', brotliCompressSync],
    ['zstd', zstdFrame],
    ['gzip, br', (text) => brotliCompressSync(gzipSync(text))],
  ])('%s passes untouched both ways, and is decoded for the capture', async (encoding, pack) => {
    let sent: Buffer | undefined;
    rig.upstream.answer = async (request, response) => {
      sent = await buffer(request);
      response.writeHead(200, { 'content-encoding': encoding }).end(pack(chatReply()));
    };
    const answer = await rig.call(CHAT_PATH, { body: pack(CHAT_REQUEST), headers: { 'content-encoding': encoding } });
    expect([sent, answer.bytes, answer.headers['content-encoding']]).toEqual([
      pack(CHAT_REQUEST),
      pack(chatReply()),
      encoding,
    ]);
    expect(await rig.capture()).toMatchObject({ preview: 'Hello', text: 'Hi', input_tokens: 100 });
  });
});

describe('bodies past the limit', () => {
  const huge = 'word '.repeat(LIMITS.documentBytes / 5 + 1);

  it('relays a request whole, and marks its capture as cut', async () => {
    rig.upstream.answer = async (request, response) => response.end(chatReply(String((await buffer(request)).length)));
    await rig.call(CHAT_PATH, { body: asking(huge) });
    const preview = expect.stringMatching(/^word word/);
    expect(await rig.capture()).toMatchObject({
      cut: true,
      text: String(asking(huge).length),
      input_tokens: 100,
      preview,
    });
  });

  it('relays a reply whole, and still finds the usage at its end', async () => {
    const data = [{ object: 'embedding', index: 0, embedding: huge }];
    const reply = JSON.stringify({
      object: 'list',
      data,
      model: 'text-embedding-3-large',
      usage: { prompt_tokens: 9 },
    });
    rig.upstream.answer = replying(reply);
    expect((await rig.call('/v1/embeddings')).bytes.length).toBe(reply.length);
    expect(await rig.capture()).toMatchObject({
      cut: true,
      model: 'text-embedding-3-large',
      input_tokens: 9,
      usage_estimated: false,
    });
  });

  it('does the same for a stream that only unpacks to that much', async () => {
    const stream =
      chatEvent({ content: 'word '.repeat(2000) }).repeat(7000) +
      chatEvent({}, { finish_reason: 'stop' }) +
      CHAT_STREAM_END;
    rig.upstream.answer = replying(gzipSync(stream, { level: 1 }), { ...EVENT_STREAM, 'content-encoding': 'gzip' });
    await rig.call();
    expect(await rig.capture()).toMatchObject({ cut: true, output_tokens: 10, usage_estimated: false });
  });
});
