import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { linesOfCapture } from '@/core/importers/capture-lines';
import { LIMITS } from '@/core/limits';
import { pg } from '@/db/client';
import { importUpload } from '@/services/import/import-upload';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { assistant, chatRecord, user } from '@/testing/chat-records';
import { conversations } from '@/testing/conversations';
import { useTestDatabase } from '@/testing/database';
import { totals, upload } from '@/testing/imports';
import { oddCaptures } from '@/testing/odd-captures';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { exportLines } from './export-captures';

useTestDatabase();

async function copy(source, target) {
  async function* bytes() {
    for await (const lines of exportLines(source)) yield* lines.map((line) => Buffer.from(`${line}\n`));
  }
  return (await importUpload(target, Readable.from(bytes()), { team: target.team })).report;
}

async function shown(actor) {
  const ids = await pg()`select id from captures where team = ${actor.team} order by source_id`;
  const captures = await details(ids.map(({ id }) => id));
  const comparable = captures.map(
    ({ id: _id, team: _team, run_id: _run, cause: _cause, record: _record, ...rest }) => rest,
  );
  return JSON.parse(JSON.stringify({ captures: comparable, totals: await totals(actor) }));
}

test.each([true, false])(
  'any export is read back without loss, and adds nothing where it came from (content kept: %s)',
  async (keep) => {
    await fc.assert(
      fc.asyncProperty(conversations, oddCaptures, async (calls, odd) => {
        const [source, target] = [teamActor(), teamActor()];
        await setKeepContent(LOCAL_ACTOR, source.team, keep);
        const { length } = await storedIds(source, [...calls.slice(0, 4), ...(await odd)]);
        expect(await copy(source, source)).toMatchObject({ imported: 0, duplicates: length, rejected: [] });
        expect(await copy(source, target)).toMatchObject({ imported: length, rejected: [] });
        expect(await shown(target)).toEqual(await shown(source));
      }),
      { seed: 15, numRuns: 20, endOnFailure: true },
    );
  },
);

test('a capture whose bodies come to more than a line may hold is read back', async () => {
  const [source, target] = [teamActor(), teamActor()];
  const half = 'A word. '.repeat(LIMITS.documentBytes / 15);
  await storedIds(source, [chatRecord({ id: 'large', history: [user(half)], reply: assistant(`${half}End`) })]);
  expect(await copy(source, target)).toMatchObject({ imported: 1, rejected: [] });
  expect(await copy(target, source)).toMatchObject({ duplicates: 1, rejected: [] });
});

test('a capture that lacks a part is rejected once, and its neighbours are kept', async () => {
  const json = JSON.stringify(chatRecord());
  const [a, b, c] = [0, 1, 2].map((at) =>
    JSON.stringify({
      capture_part: at + 1,
      parts: 3,
      text: json.slice(at * 100, at === 2 ? undefined : at * 100 + 100),
    }),
  );
  const tooDeep = linesOfCapture(`{"messages":${'['.repeat(500)}${']'.repeat(500)}}`);
  const { report } = await upload(teamActor(), [a, c, b, c, a, b, c, ...tooDeep, a, b].join('\n'));
  expect(report).toMatchObject({
    imported: 1,
    rejected: [
      { line: 1, reason: 'A capture in 3 parts lacks part 2.' },
      { line: 3, reason: 'A capture in 3 parts lacks part 1.' },
      { line: 8, reason: expect.stringContaining('nesting') },
      { line: 9, reason: 'A capture in 3 parts lacks part 3.' },
    ],
  });
});
