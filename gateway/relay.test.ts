import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { answerTo, begin, CHAT_PATH, PATIENCE, useGateway } from '@/testing/gateway';
import { CHAT_REQUEST, CHAT_STREAM_END, chatEvent, chatReply, EVENT_STREAM, replying } from '@/testing/upstream';
import { startGateway } from './start-gateway';

useTestDatabase();
const rig = useGateway();
const MB = 1024 * 1024;

/** Hands the provider's side of the next call to the test. */
function nextCall() {
  return new Promise<{ request: IncomingMessage; response: ServerResponse }>((resolve) => {
    rig.upstream.answer = (request, response) => resolve({ request, response });
  });
}

async function openStream() {
  const provider = nextCall();
  const client = rig.begin().end(CHAT_REQUEST);
  const { response: source } = await provider;
  source.writeHead(200, EVENT_STREAM).flushHeaders();
  return { client, source, reply: await answerTo(client) };
}

/** Writes until nothing drains any more, and says how much went in. */
async function fill(stream: NodeJS.WritableStream, most: number) {
  const piece = Buffer.alloc(MB / 4, 'x');
  for (let written = piece.length; written < most; written += piece.length) {
    if (!stream.write(piece) && (await Promise.race([once(stream, 'drain'), delay(500, 'stuck')])) === 'stuck')
      return written;
  }
  return most;
}

describe('what passes', () => {
  it.each(['POST', 'PUT', 'PATCH', 'DELETE'])('relays the bytes of a %s both ways', async (method) => {
    const body = randomBytes(200_000);
    rig.upstream.answer = async (request, response) => response.writeHead(201).end(await buffer(request));
    for (const sent of [body, body.subarray(0, 100)]) {
      const answer = await rig.call('/mock/files', { method, body: sent, headers: { 'content-length': sent.length } });
      expect([answer.status, answer.bytes.equals(sent)]).toEqual([201, true]);
    }
    expect(rig.upstream.requests.map((request) => request.method)).toEqual([method, method]);
  });

  it.each(['/a%2Fb/%e2%82%ac?x=1&x=2&y=%20+', '//twice//', '/a/../b/./c', '/@host:1/x', '/?'])(
    'keeps the path %s',
    async (path) => {
      await rig.call(`/mock${path}`, { method: 'GET' });
      expect(rig.upstream.requests).toMatchObject([{ url: path, headers: { host: new URL(rig.upstream.url).host } }]);
    },
  );

  it('never rewrites a body, which would break prompt caching', async () => {
    const body =
      '{ "model":"gpt-5-mini",\n\t"stream": true, "seed": 12345678901234567890, "x": "\\u00e9", "messages": [] }';
    rig.upstream.answer = async (request, response) => response.end(await buffer(request));
    expect((await rig.call(CHAT_PATH, { body })).text).toBe(body);
  });

  it('passes request headers but for its own and those of the connection, and adds none', async () => {
    const passed = { Authorization: 'Bearer dummy', 'Anthropic-Beta': ['a', 'b'], session_id: 's' };
    await rig.call(CHAT_PATH, {
      headers: { ...passed, 'X-Skillgauge-User': 'u', connection: 'close, x-hop', 'x-hop': '1' },
    });
    expect(rig.upstream.requests[0]?.rawHeaders.slice(4)).toEqual([
      ...['Authorization', 'Bearer dummy', 'Anthropic-Beta', 'a', 'Anthropic-Beta', 'b', 'session_id', 's'],
      ...['content-length', String(CHAT_REQUEST.length)],
    ]);
  });

  it('passes an error with its status, headers and body, and captures it as failing', async () => {
    const headers = ['Retry-After', '7', 'Set-Cookie', 'a=1', 'Set-Cookie', 'b=2', 'X-Note', 'caf\xe9'];
    rig.upstream.answer = (_request, response) =>
      response.writeHead(429, 'Slow Down', headers).end(Buffer.from('<h1>Later</h1>'));
    const { response, text } = await rig.call();
    expect([response.statusCode, response.statusMessage, text]).toEqual([429, 'Slow Down', '<h1>Later</h1>']);
    expect(response.rawHeaders.slice(0, headers.length)).toEqual(headers);
    expect(await rig.capture()).toMatchObject({ status: 429, failing: true, input_tokens: null });
  });

  it('leaves a redirect to the client', async () => {
    rig.upstream.answer = replying('', { location: `${rig.upstream.url}/moved` }, 307);
    expect((await rig.call()).headers.location).toBe(`${rig.upstream.url}/moved`);
    expect(rig.upstream.requests).toHaveLength(1);
  });

  it('relays replies that have no body', async () => {
    rig.upstream.answer = (request, response) =>
      (request.method === 'HEAD' ? response.writeHead(200, { 'content-length': 42 }) : response.writeHead(204)).end();
    expect((await rig.call('/mock/file', { method: 'HEAD' })).headers['content-length']).toBe('42');
    expect((await rig.call('/mock/file', { method: 'DELETE' })).status).toBe(204);
  });

  it('serves a client that waits for 100 Continue', async () => {
    const request = rig.begin(CHAT_PATH, { headers: { expect: '100-continue' } });
    await once(request, 'continue');
    expect(await text(await answerTo(request.end(CHAT_REQUEST)))).toBe(chatReply());
  });

  it('answers a WebSocket upgrade with 426, and declines any other', async () => {
    const upgrade = (to: string) => ({ headers: { connection: 'Upgrade', upgrade: to } });
    expect((await rig.call('/v1/responses', { method: 'GET', ...upgrade('websocket') })).status).toBe(426);
    expect(rig.upstream.requests).toEqual([]);
    expect((await rig.call(CHAT_PATH, upgrade('h2c'))).text).toBe(chatReply());
    expect(await rig.capture()).toMatchObject({ preview: 'Hello' });
  });
});

describe('streams', () => {
  it('passes the headers and each chunk on before the next exists', async () => {
    const { source, reply } = await openStream();
    for (const chunk of [': ping\n\n', chatEvent({ content: 'Hel' }), 'd', chatEvent({ content: 'lo' }).slice(1)]) {
      source.write(chunk);
      expect(String((await once(reply, 'data'))[0])).toBe(chunk);
    }
    source.end(CHAT_STREAM_END);
    expect(await rig.capture()).toMatchObject({ text: 'Hello', partial: false, ttft_ms: expect.any(Number) });
  });

  it('holds the provider back while the client does not read', async () => {
    const { source, reply } = await openStream();
    const written = await fill(source, 60 * MB);
    expect(written).toBeLessThan(40 * MB);
    source.end();
    expect((await buffer(reply)).length).toBe(written);
  });

  it('holds the client back while the provider does not read', async () => {
    const provider = nextCall();
    const client = rig.begin('/mock/files');
    const written = await fill(client, 60 * MB);
    expect(written).toBeLessThan(40 * MB);
    client.end();
    const { request, response } = await provider;
    response.end(String((await buffer(request)).length));
    expect(await text(await answerTo(client))).toBe(String(written));
  });
});

describe('calls that end early', () => {
  it('cancels the provider when the client hangs up, and keeps what came', async () => {
    const { client, source, reply } = await openStream();
    source.write(chatEvent({ content: 'Half a thought' }));
    await once(reply, 'data');
    client.destroy();
    await once(source, 'close');
    expect(await rig.capture()).toMatchObject({
      status: 200,
      partial: true,
      text: 'Half a thought',
      usage_estimated: true,
    });
  });

  it('does the same before any answer', async () => {
    const provider = nextCall();
    const client = rig
      .begin()
      .end(CHAT_REQUEST)
      .on('error', () => {});
    const { response } = await provider;
    client.destroy();
    await once(response, 'close');
    expect(await rig.capture()).toMatchObject({ status: 499, partial: true, preview: 'Hello' });
  });

  it('counts a stream as whole if the client left after its last event', async () => {
    const { client, source, reply } = await openStream();
    source.write(chatEvent({ content: 'Done' }) + CHAT_STREAM_END);
    await once(reply, 'data');
    client.destroy();
    expect(await rig.capture()).toMatchObject({ partial: false, failing: false, output_tokens: 10 });
  });

  it('cancels a request that the client gave up sending, and captures nothing of it', async () => {
    const provider = nextCall();
    const client = rig.begin().on('error', () => {});
    client.write('{"model":');
    const { request } = await provider;
    client.destroy();
    await vi.waitFor(() => expect(request.socket.destroyed).toBe(true), PATIENCE);
    rig.upstream.answer = replying(chatReply());
    await rig.call();
    expect(await rig.capture()).toMatchObject({ status: 200 });
  });

  it('does not pass off a reply that broke as a whole one', async () => {
    const { source, reply } = await openStream();
    const chunk = chatEvent({ content: 'And then' });
    source.write(chunk, () => source.destroy());
    let received = '';
    await expect(text(reply.on('data', (data) => (received += data)))).rejects.toThrow('aborted');
    expect(received).toBe(chunk);
    const failure = { kind: 'provider', message: expect.stringContaining('broke off') };
    expect(await rig.capture()).toMatchObject({ partial: true, text: 'And then', failure });
  });

  it('cuts off a stream that outlasts a shutdown, and stores what came', async () => {
    const closing = await startGateway({ host: '127.0.0.1', port: 0, graceMs: 10 });
    rig.upstream.answer = (_request, response) =>
      response.writeHead(200, EVENT_STREAM).write(chatEvent({ content: 'So far' }));
    const reply = await answerTo(begin(closing.port, CHAT_PATH, { headers: rig.labelled() }).end(CHAT_REQUEST));
    await Promise.all([expect(text(reply)).rejects.toThrow('aborted'), closing.close()]);
    expect(await rig.capture()).toMatchObject({ partial: true, text: 'So far' });
  });

  it('passes on an answer that comes before the request has ended, and still captures all of that', async () => {
    rig.upstream.answer = (_request, response) => response.writeHead(401).end('{"error":{"message":"No"}}');
    const client = rig.begin(CHAT_PATH, { headers: { connection: 'keep-alive' } });
    client.write(CHAT_REQUEST.slice(0, 10));
    const reply = await answerTo(client);
    client.end(CHAT_REQUEST.slice(10));
    expect([reply.statusCode, await text(reply)]).toEqual([401, '{"error":{"message":"No"}}']);
    expect(await rig.capture()).toMatchObject({ status: 401, preview: 'Hello' });
  });

  it.each([
    ['/v1/chat/completions', { error: { type: 'api_error' } }],
    ['/anthropic/v1/messages', { type: 'error', error: { type: 'api_error' } }],
    ['/gemini/v1beta/models/gemini-2.5-pro:generateContent', { error: { code: 502, status: 'UNAVAILABLE' } }],
  ])('answers %s with a 502 in its own shape when the provider does not', async (path, shape) => {
    rig.upstream.answer = (request) => request.socket.destroy();
    const answer = await rig.call(path, { body: CHAT_REQUEST.padEnd(100_000) });
    expect([answer.status, JSON.parse(answer.text)]).toMatchObject([502, shape]);
    expect(await rig.capture()).toMatchObject({
      status: 502,
      failing: true,
      cost_usd: expect.toSatisfy((usd) => !usd),
    });
  });
});
