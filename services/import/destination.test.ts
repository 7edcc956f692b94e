import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { hasSettled, listInputFiles } from '@/adapters/files/input-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { KEY_PAUSED } from '@/core/access/personal-key';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { captureLine, otlp } from '@/core/importers/fixtures/samples';
import { listCaptures } from '@/services/captures/list-captures';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { useTestDatabase } from '@/testing/database';
import { upload } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream } from '@/testing/upstream';
import { databaseDestination, serverDestination } from './destination';
import { importFiles } from './import-files';
import { sentFiles } from './sent-files';
import { watchPaths } from './watch-paths';

useTestDatabase();

test.each([
  ['a server', 'content'],
  ['a server', 'usage'],
  ['the database', 'usage'],
])("a tool's failure in a later file reaches its call in %s, for a team that keeps %s", async (place, kept) => {
  const [actor, server] = [teamActor(), await startUpstream()];
  onTestFinished(server.close);
  await setKeepContent(LOCAL_ACTOR, actor.team, kept === 'content');
  const me = { ...actor, kind: 'key', usage_only: kept === 'usage' ? [actor.team] : [] };
  server.answer = async (request, response) =>
    response.end(JSON.stringify(request.method === 'GET' ? me : (await upload(actor, await buffer(request))).report));
  const asked = JSON.stringify([{ role: 'assistant', parts: [{ type: 'tool_call', id: 'a', name: 'stock' }] }]);
  const spans = [
    otlp.span(1, null, { ...otlp.chat(100, 10), 'gen_ai.output.messages': asked }),
    otlp.span(2, null, { 'gen_ai.tool.name': 'stock' }, { status: { code: 2, message: 'Down' } }),
  ];
  const to = place === 'a server' ? serverDestination({ server: server.url, key: 'k' }) : databaseDestination(actor);
  for (const span of spans) {
    const folder = tempFolder({ 'trace.json': JSON.stringify(otlp.request(span)) });
    await importFiles(to, listInputFiles([join(folder, 'trace.json')]));
  }
  expect((await listCaptures(actor)).items).toMatchObject([{ failing: true, input_tokens: 100 }]);
});

test('a watch waits for its server and for a paused key, and after a restart sends only what has changed', async () => {
  const [actor, server] = [teamActor(), await startUpstream()];
  onTestFinished(server.close);
  const refusals = [
    [503, 'Down'],
    [401, KEY_PAUSED],
  ];
  let received = 0;
  server.answer = async (request, response) => {
    const [status, message] = refusals.shift() ?? [];
    if (status) return response.writeHead(status).end(JSON.stringify({ error: { message } }));
    if (request.method === 'GET') return response.end(JSON.stringify({ ...actor, kind: 'key' }));
    const { report } = await upload(actor, await buffer(request));
    received += report.imported + report.duplicates;
    response.end(JSON.stringify(report));
  };
  const folder = tempFolder({ 'a.jsonl': jsonLines([captureLine(1)]), 'b.jsonl': jsonLines([captureLine(2)]) });
  const outages = [];
  async function catchUp(key) {
    await expect.poll(() => listInputFiles([folder]).every((file) => hasSettled(file, Date.now()))).toBe(true);
    const [access, stop] = [{ server: server.url, key }, new AbortController()];
    const options = { signal: stop.signal, onReport: () => stop.abort(), onOutage: (error) => outages.push(error) };
    received = 0;
    await watchPaths({ ...serverDestination(access), ...sentFiles(access, {}) }, [folder], {
      ...options,
      intervalMs: 5,
    });
    return received;
  }
  expect([await catchUp('k'), outages.length, await catchUp('k')]).toEqual([2, 1, 0]);
  appendFileSync(join(folder, 'b.jsonl'), jsonLines([captureLine(3)]));
  expect([await catchUp('k'), await catchUp('another')]).toEqual([2, 3]);
  refusals.push([401, 'This Skillgauge key is not known, or has been revoked.']);
  await expect(catchUp('revoked')).rejects.toThrow('has been revoked');
  refusals.push([413]);
  await expect(catchUp('behind a proxy')).rejects.toThrow('reverse proxy must allow larger requests');
});
