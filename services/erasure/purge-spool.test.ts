import { renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { heldTrials } from '@/adapters/files/held-trials';
import { encodeFrame } from '@/adapters/spool/frames';
import { makePrivateFolder, readSegment, segmentPath } from '@/adapters/spool/segment-files';
import type { Labels, RelayedCall } from '@/core/gateway/relayed-call';
import type { CaptureRecord } from '@/core/records/record';
import { listCaptures } from '@/services/captures/list-captures';
import { segmentDeliverer } from '@/services/gateway/deliver-segments';
import { databaseDestination } from '@/services/gateway/destination';
import { getRun } from '@/services/runs/get-run';
import { useTestDatabase } from '@/testing/database';
import { filesHolding, PATIENCE, startProxy } from '@/testing/gateway';
import { markedConversation, markedTrial, newMarker } from '@/testing/marked-traffic';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tablesHolding } from '@/testing/table-contents';
import { tempFolder } from '@/testing/temp-folder';
import { deleteCaptures } from './delete-captures';
import { expireContent } from './expire-content';
import { setRetention } from './retention';

const database = useTestDatabase();

/** One segment, as a gateway that has since stopped would have left it. */
async function spool(home: string, labels: Labels, records: CaptureRecord[]): Promise<string> {
  const folder = join(home, 'spool', 'database', 'stopped');
  await makePrivateFolder(folder);
  const frames = records.flatMap(({ request, response, timestamp = '', user }) => {
    const call: RelayedCall = {
      ...{ id: newMarker(), provider: 'openai', method: 'POST', url: '/v1/chat/completions', status: 200 },
      ...{ labels: { ...labels, user }, started_at: Date.parse(timestamp), duration_ms: 5, request: {}, response: {} },
    };
    return encodeFrame(
      JSON.stringify(call),
      [Buffer.from(JSON.stringify(request))],
      [Buffer.from(JSON.stringify(response))],
    );
  });
  const path = segmentPath(folder, records.length);
  writeFileSync(path, Buffer.concat(frames));
  return path;
}

function useHome(): string {
  const before = process.env.SKILLGAUGE_HOME;
  onTestFinished(() => void Object.assign(process.env, { SKILLGAUGE_HOME: before }));
  process.env.SKILLGAUGE_HOME = tempFolder();
  return process.env.SKILLGAUGE_HOME;
}

test.each(['user', 'session'])("a deleted %s's calls leave every spool, and are never stored", async (kind) => {
  const admin = teamActor('admin');
  const { team } = admin;
  const [here, elsewhere, marker] = [useHome(), tempFolder(), newMarker()];
  // No call names a session: each is known only by the one before it.
  const calls = markedConversation(marker, { user: 'ada' });
  const deliver = segmentDeliverer(databaseDestination(admin), (message) => expect.fail(message));
  await deliver([await spool(tempFolder(), { team }, calls.slice(0, 1))]);
  const [stored] = (await listCaptures(admin)).items;
  const local = await spool(here, { team }, [...calls.slice(1, 2), ...markedConversation('other', { user: 'bo' })]);
  // The last call sorts before the one that it follows, as it may where two gateways share a folder.
  renameSync(await spool(here, { team }, calls.slice(2)), join(dirname(local), '1-0-1.calls'));
  await spool(elsewhere, { team }, calls.slice(1));

  await deleteCaptures(admin, { kind, target: kind === 'user' ? 'ada' : stored?.session, confirm: true });
  expect(filesHolding(here, marker)).toEqual([]);
  expect(await readSegment(local)).toMatchObject({ frames: { length: 3 }, damagedBytes: 0 });
  await deliver([local]);

  await startProxy([], { home: elsewhere, env: { DATABASE_URL: database.url } });
  await expect.poll(() => filesHolding(elsewhere, marker), PATIENCE).toEqual([]);
  expect(await tablesHolding(marker)).toEqual([]);
  expect((await listCaptures(admin)).items.map(({ user }) => user)).toEqual(['bo', 'bo', 'bo']);
});

test.each(['deletion', 'retention'])('%s reaches the trials that a killed worker left on disk', async (way) => {
  const [admin, home, marker] = [teamActor('admin'), useHome(), newMarker()];
  await storedIds(admin, [markedTrial('stored', 'nightly', true)]);
  const held = heldTrials((await getRun(admin, 'nightly')).id);
  held.hold(() => JSON.stringify(markedTrial(marker, 'nightly', true, { session: 'gone', prompt: 'a' })));
  held.hold(() => JSON.stringify(markedTrial('other', 'nightly', true, { prompt: 'b' })));
  const asked = { team: admin.team, confirm: true };
  if (way === 'deletion') await deleteCaptures(admin, { ...asked, kind: 'session', target: 'gone' });
  else await setRetention(admin, { ...asked, days: 1 }).then(() => expireContent(admin, admin.team));
  expect([filesHolding(home, marker), await tablesHolding(marker)]).toEqual([[], []]);
  expect((await getRun(admin, 'nightly')).trials).toBe(way === 'deletion' ? 2 : 3);
});
