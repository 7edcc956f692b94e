import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { z } from 'zod';
import { postJson } from '@/adapters/models/post-json';
import { callServer } from '@/adapters/server/call-server';
import { toolsFor } from '@/testing/benchmark-tools';
import { replying, startUpstream, type Upstream } from '@/testing/upstream';

let upstream: Upstream;
/** The upstream, by an address of this machine that does not count as loopback. */
let remote: string;
const tunnels: string[] = [];
const proxy = createServer().on('connect', (request, client) => {
  tunnels.push(request.url ?? '');
  const server = connect(Number(new URL(upstream.url).port), '127.0.0.1');
  client.write('HTTP/1.1 200 OK\r\n\r\n');
  for (const socket of [client, server]) socket.on('error', () => {});
  client.pipe(server).pipe(client);
});

beforeAll(async () => {
  upstream = await startUpstream();
  remote = upstream.url.replace('127.0.0.1', '0.0.0.0');
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
});
beforeEach(() => {
  process.env.HTTP_PROXY = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  upstream.answer = replying('{"a":1}', { 'retry-after': '2', connection: 'close' });
  tunnels.length = 0;
});
afterAll(async () => {
  await upstream.close();
  proxy.close();
});

const post = (url: string, timeoutMs = 30_000) => postJson(url, '{}', { headers: { 'x-api-key': 'k' }, timeoutMs });

it('sends model calls through the proxy, except to loopback', async () => {
  const answer = { status: 200, text: '{"a":1}', headers: { 'retry-after': '2' } };
  expect([await post(upstream.url), await post(remote)]).toMatchObject([answer, answer]);
  expect(tunnels).toEqual([new URL(remote).host]);
  expect(upstream.requests.at(-1)?.headers['x-api-key']).toBe('k');
});

it('sends http_request through the proxy', async () => {
  const tools = (await toolsFor({ allow_hosts: [remote] })).forTrial();
  const outcome = await tools.call('http_request', { url: remote, headers: { 'x-trace': 't' } });
  expect([outcome.result, tunnels]).toEqual(['HTTP 200\n{"a":1}', [new URL(remote).host]]);
  expect(upstream.requests.at(-1)?.headers['x-trace']).toBe('t');
});

it("reaches a team's server through the proxy", async () => {
  const answer = await callServer({ server: remote, key: 'k' }, { path: 'api', answer: z.object({ a: z.number() }) });
  expect([answer, tunnels]).toEqual([{ a: 1 }, [new URL(remote).host]]);
});

it('times a call out behind the proxy too', async () => {
  upstream.answer = () => {};
  await expect(post(remote, 50)).rejects.toThrow('timed out after 0.05 s');
});
