import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { captureLine, claude, otlp } from '@/core/importers/fixtures/samples';
import { encodeMessage } from '@/core/importers/otlp/protobuf';
import { runCli } from '@/testing/run-cli';
import { type RunningServer, startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';

const SLOW = { timeout: 60_000 };
let server: RunningServer;
let key: string;

beforeAll(async () => {
  server = await startServe();
  key = await server.createKey('shop');
}, 120_000);
afterAll(() => server?.stop());

const auth = (headers) => ({ authorization: `Bearer ${key}`, ...headers });
const post = (path, body, headers) => fetch(server.url + path, { method: 'POST', body, headers: auth(headers) });
const lines = (session, count, fields) =>
  jsonLines(Array.from({ length: count }, (_, id) => captureLine(id, { session, ...fields })));
const stored = async (session) =>
  (await (await fetch(`${server.url}/api/v1/captures?session=${session}`, { headers: auth() })).json()).items;
const open = (length) =>
  request(`${server.url}/api/v1/captures`, { method: 'POST', headers: auth({ 'content-length': length }) });

describe('POST /api/v1/captures', SLOW, () => {
  it('answers as import does once the captures can be read, for a body past 10 MB too', async () => {
    const body = `${lines('big', 12, { note: 'x '.repeat(500_000) })}oops\n`;
    const response = await post('/api/v1/captures?file=a.jsonl&project=web', body);
    expect(response.status).toBe(200);
    expect(await response.json()).toMatchObject({ imported: 12, rejected: [{ file: 'a.jsonl', line: 13 }] });
    expect(await stored('big')).toMatchObject(Array(12).fill({ team: 'shop', project: 'web' }));
  });

  it('refuses a wrong key, another team and an encoding that it cannot read', async () => {
    const answers = await Promise.all([
      post('/api/v1/captures', '', { authorization: 'Bearer nope' }),
      post('/api/v1/captures?team=other', ''),
      post('/api/v1/captures', '', { 'content-encoding': 'br' }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([401, 403, 400]);
  });

  it('answers a cut gzip with an error and what was kept', async () => {
    const response = await post('/api/v1/captures', gzipSync(lines('cut-gzip', 3)).subarray(0, -5));
    expect([response.status, await response.json()]).toMatchObject([400, { error: { code: 'invalid' }, imported: 3 }]);
  });

  it('answers a gzip bomb and an upload declared too large with 413', async () => {
    const bomb = Buffer.concat(Array(700).fill(gzipSync(Buffer.alloc(2 ** 24))));
    expect((await post('/api/v1/captures', bomb, { 'content-encoding': 'gzip' })).status).toBe(413);
    const upload = open(11 * 2 ** 30);
    upload.write('{');
    const [response] = await once(upload, 'response');
    expect([response.statusCode, (await json(response)).error.message]).toEqual([
      413,
      expect.stringContaining('10 GB'),
    ]);
    upload.destroy();
  });

  it('stores as it reads, and the same upload completes one that was cut', async () => {
    const body = lines('cut', 1500);
    const upload = open(Buffer.byteLength(body)).on('error', () => {});
    upload.write(body.slice(0, -1000));
    await expect.poll(() => stored('cut'), SLOW).not.toEqual([]);
    upload.destroy();
    const { imported, duplicates, rejected } = await (await post('/api/v1/captures', body)).json();
    expect([imported + duplicates, rejected]).toEqual([1500, []]);
  });

  it('takes `import --server`, which names the lines of the local file', async () => {
    const log = jsonLines([claude.user('Hi'), claude.reply('msg_1', claude.text('Hello'), 1)]);
    const cwd = tempFolder({
      'a.jsonl': `\n${lines('far', 1, { team: 'other' })}`,
      'log.jsonl': log,
      'notes.md': 'Hi',
    });
    const run = (SKILLGAUGE_KEY) =>
      runCli(['import', '.', '--server', server.url, '--json'], { cwd, env: { SKILLGAUGE_KEY } });
    expect((await run(key)).json()).toMatchObject({
      imported: 1,
      rejected: [{ file: 'a.jsonl', line: 2 }],
      passed_over: ['notes.md'],
    });
    expect(await stored('claude-1')).toMatchObject([{ origin: 'claude-code', team: 'shop' }]);
    expect(await run('nope')).toMatchObject({ code: 2, stderr: expect.stringContaining('401') });
  });
});

describe('POST /v1/traces', SLOW, () => {
  const trace = (id) => otlp.request(otlp.span(id, null, { ...otlp.chat(100, 10), 'session.id': `trace-${id}` }));
  const asJson = { 'content-type': 'application/json' };

  it('takes JSON, and tells of spans that it could not use', async () => {
    expect(await (await post('/v1/traces', JSON.stringify(trace(1)), asJson)).json()).toEqual({});
    expect(await stored('trace-1')).toMatchObject([{ origin: 'otlp', input_tokens: 100 }]);
    const partial = await post('/v1/traces', JSON.stringify(otlp.request({ name: 'no ids' })), asJson);
    expect(await partial.json()).toMatchObject({ partialSuccess: { rejectedSpans: '1' } });
  });

  it('takes gzipped protobuf, and answers in protobuf', async () => {
    const headers = { 'content-type': 'application/x-protobuf', 'content-encoding': 'gzip' };
    const response = await post('/v1/traces', gzipSync(encodeMessage('Request', trace(2))), headers);
    expect([response.status, response.headers.get('content-type')]).toEqual([200, headers['content-type']]);
    expect(await stored('trace-2')).toHaveLength(1);
  });

  it.each([
    ['', 200],
    ['{}', 200],
    ['{"resourceSpans":', 400],
    [JSON.stringify(captureLine(1)), 400],
  ])('answers %j with %d', async (body, status) => {
    expect((await post('/v1/traces', body, asJson)).status).toBe(status);
  });
});
