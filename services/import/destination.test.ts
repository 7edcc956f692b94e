import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { listInputFiles } from '@/adapters/files/input-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { otlp } from '@/core/importers/fixtures/samples';
import { listCaptures } from '@/services/captures/list-captures';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { useTestDatabase } from '@/testing/database';
import { upload } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream } from '@/testing/upstream';
import { databaseDestination, serverDestination } from './destination';
import { importFiles } from './import-files';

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
