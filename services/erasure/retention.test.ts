import { expect, test } from 'vitest';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { annotateCapture } from '@/services/captures/annotations';
import { exportCaptures } from '@/services/captures/export-captures';
import { storeCaptures } from '@/services/captures/store-captures';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { getRun } from '@/services/runs/get-run';
import { useTestDatabase } from '@/testing/database';
import { totals } from '@/testing/imports';
import { markedConversation, markedTrial, newMarker } from '@/testing/marked-traffic';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { tablesHolding } from '@/testing/table-contents';
import { expireAllContent } from './expire-content';
import { listRetention, setRetention } from './retention';

useTestDatabase();

async function figures(actor: Actor, ids: string[]) {
  const { verdict, score_delta, prompts } = await compareRuns(actor, { baseline: 'before', candidate: 'after' });
  const { score, assertions_failed, passed } = await getRun(actor, 'after');
  const captures = (await details(ids)).map(({ score, failing, cost_usd }) => ({ score, failing, cost_usd }));
  return {
    verdict,
    score_delta,
    shared: prompts.length,
    score,
    assertions_failed,
    passed,
    captures,
    costs: await totals(actor),
  };
}

test('old content goes from every table, and costs, scores and verdicts stay', async () => {
  const [admin, neighbour] = [teamActor('admin'), teamActor('admin')];
  const marker = newMarker();
  const trials = ['a', 'b', 'c', 'd', 'e', 'f'].flatMap((prompt) => [
    markedTrial(marker, 'before', true, { prompt }),
    markedTrial(marker, 'after', false, { prompt }),
  ]);
  const conversation = markedConversation(marker);
  const old = await storedIds(admin, [
    ...conversation,
    ...trials,
    markedTrial(marker, 'broken', false, { errored: marker }),
  ]);
  const kept = [
    ...(await storedIds(admin, markedConversation('recent', {}, new Date().toISOString()))),
    ...(await storedIds(neighbour, markedConversation('theirs'))),
  ];
  await annotateCapture(admin, old[0] ?? '', { note: marker });
  await getRun(admin, 'broken');
  const [before, whole] = [await figures(admin, old), await details(kept)];
  expect(before.verdict).toBe('regressed');

  expect(await setRetention(admin, { team: admin.team, days: 30 })).toMatchObject({ saved: false, expiring: 16 });
  await expireAllContent(LOCAL_ACTOR);
  expect(await listRetention(admin)).toEqual([{ team: admin.team, days: null }]);
  expect(await tablesHolding(marker)).toContain('blocks');

  await setRetention(admin, { team: admin.team, days: 30, confirm: true });
  await expireAllContent(LOCAL_ACTOR);
  expect(await tablesHolding(marker)).toEqual([]);
  expect(await figures(admin, old)).toEqual(before);
  expect(await details(kept)).toEqual(whole);
  for (const capture of await details(old)) expect(capture).toMatchObject({ record: null, content_expired: true });
  expect(await pg()`select from teams where sweep_due is not null`).toHaveLength(0);

  const lines = [];
  for await (const { team: _team, ...line } of exportCaptures(admin)) lines.push(line);
  const again = await storeCaptures(admin, [...lines, ...conversation]);
  expect(new Set(again.map(({ status }) => status))).toEqual(new Set(['duplicate']));
  const elsewhere = teamActor();
  await storedIds(elsewhere, lines);
  expect(await totals(elsewhere)).toEqual(before.costs);
});

test('a prompt id that was made of its words loses them, and still pairs with a later run', async () => {
  const [admin, marker] = [teamActor('admin'), newMarker()];
  await storedIds(admin, [markedTrial(marker, 'before', true, { prompt: undefined })]);
  await setRetention(admin, { team: admin.team, days: 30, confirm: true });
  await expireAllContent(LOCAL_ACTOR);
  expect(await tablesHolding(marker)).toEqual([]);
  const timestamp = new Date().toISOString();
  await storedIds(admin, [markedTrial(marker, 'after', false, { prompt: undefined, timestamp })]);
  expect((await compareRuns(admin, { baseline: 'before', candidate: 'after' })).prompts).toHaveLength(1);
});

test('old captures that arrive later expire too, until retention is turned off', async () => {
  const admin = teamActor('admin');
  const [first, second] = [newMarker(), newMarker()];
  await storedIds(admin, markedConversation('early', {}, '2026-06-01T00:00:00Z'));
  for (const [marker, days] of [
    ['early', 1],
    [first, 1],
    [second, 'off'],
  ] as const) {
    await setRetention(admin, { team: admin.team, days, confirm: true });
    await storedIds(admin, markedConversation(marker));
    await expireAllContent(LOCAL_ACTOR);
  }
  expect(await tablesHolding(first)).toEqual([]);
  expect(await tablesHolding(second)).toContain('capture_contents');
});

test.each([0, -1, 1.5, '30 days', null, 1e9])('refuses the period %j', async (days) => {
  await expect(setRetention(LOCAL_ACTOR, { team: 'any', days })).rejects.toThrow('whole number from 1');
});

test('refuses a member, and a team that does not exist', async () => {
  const member = teamActor();
  await expect(setRetention(member, { team: member.team, days: 1 })).rejects.toMatchObject({ code: 'forbidden' });
  await expect(setRetention(LOCAL_ACTOR, { team: 'typo', days: 1 })).rejects.toMatchObject({ code: 'not_found' });
});
