import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { serverDestination as gatewayDestination } from '@/services/gateway/destination';
import { serverDestination as importDestination } from '@/services/import/destination';
import { CHAT_STREAM_END, chatEvent, startUpstream } from '@/testing/upstream';
import { reportRun } from './report-run';

const KEY = 'sk-proj-Zq81LmW4xT7vB2nK9dHs5RfY';
const upstream = await startUpstream();
const access = { server: upstream.url, key: 'k' };
afterAll(() => upstream.close());

/** What reaches the server, which then refuses it. */
async function sentBy(send) {
  let sent = '';
  upstream.answer = async (request, response) => {
    const me = { kind: 'key', name: 'k', team: 'shop', admin: true, roles: {} };
    if (request.method === 'GET') return response.end(JSON.stringify(me));
    const body = await buffer(request);
    sent = String(body[0] === 0x1f ? gunzipSync(body) : body);
    response.writeHead(503).end();
  };
  await expect(send()).rejects.toThrow('503');
  return sent;
}

test.each([
  ['import', importDestination(access)],
  ['proxy', gatewayDestination(access, () => {})],
])('%s --server masks bodies, headers, URLs and a key that a stream splits', async (_, destination) => {
  const record = {
    request: {
      url: 'https://api.openai.com/v1/chat/completions?key=plainword',
      headers: { 'x-own-auth': 'opensesame' },
      body: { model: 'gpt-5-mini', stream: true, messages: [{ role: 'user', content: `Use ${KEY}` }] },
    },
    response: {
      status: 200,
      body: chatEvent({ content: KEY.slice(0, 10) }) + chatEvent({ content: KEY.slice(10) }) + CHAT_STREAM_END,
    },
  };
  const sent = await sentBy(() => destination.store([record]));
  expect(sent).toContain('Use [REDACTED]');
  expect(sent).not.toMatch(/LmW4xT7v|plainword|opensesame/);
});

test("a run's report and a gateway's are masked", async () => {
  const problem = `Refused ${KEY}`;
  const run = await sentBy(() => reportRun(access, { skills: [], stop_message: problem }));
  expect(JSON.parse(run)).toEqual({ skills: [], stop_message: 'Refused [REDACTED]' });
  const gateway = await sentBy(() => gatewayDestination(access, () => {}).report([{ spool: { problem } }]));
  expect(JSON.parse(gateway)).toEqual({ reports: [{ spool: { problem: 'Refused [REDACTED]' } }] });
});
