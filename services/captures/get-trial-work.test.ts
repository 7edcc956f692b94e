import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { getRun } from '@/services/runs/get-run';
import { ensureTeam } from '@/services/teams/ensure-team';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { useTestDatabase } from '@/testing/database';
import { markedTrial, newMarker } from '@/testing/marked-traffic';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tablesHolding } from '@/testing/table-contents';
import { exportCaptures } from './export-captures';
import { getTrialFile, getTrialWork } from './get-trial-work';

useTestDatabase();

it('gives back the bytes of a file, to its own team alone', async () => {
  const [actor, bytes] = [teamActor(), Buffer.concat([Buffer.of(0), randomBytes(900_000)])];
  const files = [
    { path: 'a/chart.png', change: 'added' as const, size: bytes.length, base64: bytes.toString('base64') },
    { path: 'large', change: 'added' as const, size: 5_000_000 },
  ];
  const [id = ''] = await storedIds(actor, [markedTrial('a', 'run', true, { file_changes: { files, omitted: 0 } })]);
  expect((await getTrialFile(actor, id, { path: 'a/chart.png' })).content.equals(bytes)).toBe(true);
  expect(JSON.stringify(await getTrialWork(actor, id)).length).toBeLessThan(1000);
  await expect(getTrialFile(actor, id, { path: 'large' })).rejects.toMatchObject({ code: 'not_found' });
  await expect(getTrialFile(teamActor(), id, { path: 'a/chart.png' })).rejects.toMatchObject({ code: 'not_found' });
});

it('keeps no file for a team that keeps usage only', async () => {
  const [actor, marker] = [teamActor(), newMarker()];
  await ensureTeam(actor.team);
  await setKeepContent(LOCAL_ACTOR, actor.team, false);
  const [id = ''] = await storedIds(actor, [markedTrial(marker, 'run', true)]);
  expect(await getTrialWork(actor, id)).toEqual({ commands: [], code_calls: [], file_changes: null });
  expect(await tablesHolding(marker)).toEqual([]);
});

it("carries a run's agent through export and import, and passes over one that is not text", async () => {
  const [first, second, agent] = [teamActor(), teamActor(), { agent: 'codex', agent_version: '1.2.3' }];
  await storedIds(first, [markedTrial('a', 'run', true, agent), markedTrial('b', 'other', true, { agent: { id: 1 } })]);
  for await (const { team: _, ...line } of exportCaptures(first)) await storedIds(second, [line]);
  expect(await getRun(second, 'run')).toMatchObject(agent);
  expect((await getRun(second, 'other')).agent).toBeNull();
});
