import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { dataFolder } from '@/adapters/env';
import { routeRequest } from '@/app/_server/api/router';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { createKey } from '@/services/access/keys';
import { sendGroup } from '@/services/running/send-run';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { filesHolding } from '@/testing/gateway';
import { newMarker } from '@/testing/marked-traffic';
import { teamActor } from '@/testing/stored-captures';
import { tablesHolding } from '@/testing/table-contents';
import { startUpstream } from '@/testing/upstream';
import { listRuns } from './list-runs';

useTestDatabase();
const ws = useBenchmarkWorkspace();

/** Every other prompt fails. The marker is in each prompt, reply and assertion. */
function writeMarked(marker: string, count: number, onCall = () => {}) {
  const asserts = [{ type: 'response_contains', value: `${marker} even` }];
  ws.write({ prompts: Array.from({ length: count }, (_, at) => ({ text: `${marker} number ${at}`, asserts })) });
  ws.provider.script = ({ prompt }) => {
    onCall();
    return `${marker} ${Number(prompt.at(-1)) % 2 === 0 ? 'even' : 'odd'}`;
  };
}

test("a usage-only team's trials leave no words on disk or in a table, apart from the pinned benchmark", async () => {
  const [marker, folder, seen] = [newMarker(), join(dataFolder(), 'trials'), { held: 0, marked: 0 }];
  await setKeepContent(LOCAL_ACTOR, ws.actor.team, false);
  writeMarked(marker, 210, () => {
    if (seen.held > 0 || !existsSync(folder)) return;
    seen.marked += filesHolding(folder, marker).length;
    seen.held += filesHolding(folder, 'benchmark').length;
  });
  expect(await ws.run()).toMatchObject({ status: 'complete', score: 50, prompts: { length: 210 } });
  expect([seen.held > 0, seen.marked]).toEqual([true, 0]);
  await pg()`update runs set spec = null`;
  expect(await tablesHolding(marker)).toEqual([]);
});

test('a run is sent to such a team without its words, and scores the same there', async () => {
  const [marker, legal, server] = [newMarker(), teamActor(), await startUpstream()];
  onTestFinished(server.close);
  let sent = '';
  server.answer = async (request, response) => {
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    const isUpload = request.url.includes('/captures');
    sent += isUpload ? gunzipSync(body) : body;
    const asked = new Request(server.url + request.url, { method: request.method, headers: request.headers, body });
    const answer = await routeRequest(asked);
    response.writeHead(answer.status).end(await answer.text());
  };
  await setKeepContent(LOCAL_ACTOR, legal.team, false);
  const { key } = await createKey(LOCAL_ACTOR, { team: legal.team, role: 'member' });
  writeMarked(marker, 4);
  const { id, score, cost_usd, total_tokens } = await ws.run();
  await sendGroup(ws.actor, id, { server: server.url, key });
  expect(sent).not.toContain(marker);
  expect((await listRuns(legal)).items).toMatchObject([{ status: 'complete', score, cost_usd, total_tokens }]);
});
