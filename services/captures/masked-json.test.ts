import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { hasSettled, listInputFiles } from '@/adapters/files/input-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { conversations } from '@/testing/conversations';
import { useTestDatabase } from '@/testing/database';
import { importPaths, upload } from '@/testing/imports';
import { newMarker } from '@/testing/marked-traffic';
import { oddCaptures } from '@/testing/odd-captures';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tablesHolding } from '@/testing/table-contents';
import { tempFolder } from '@/testing/temp-folder';
import { maskedJson } from './masked-json';

useTestDatabase();

async function takeRows() {
  await refreshSessions(LOCAL_ACTOR);
  const tables = await Promise.all(
    ['captures', 'trials', 'skill_loads'].map(
      (table) => pg()`select to_jsonb(t) - 'run_id' as row from ${pg()(table)} t order by 1`,
    ),
  );
  await pg()`truncate captures, trials, skill_loads, turn_links`;
  return tables.map((rows) => [...rows]);
}

test('lines without content are stored as their captures would have been, and count as the same', async () => {
  const actor = teamActor();
  await setKeepContent(LOCAL_ACTOR, actor.team, false);
  await fc.assert(
    fc.asyncProperty(conversations, oddCaptures, async (calls, making) => {
      const records = [...calls, ...(await making)];
      await storedIds(actor, records);
      const whole = await takeRows();
      const lines = records.map((record) => maskedJson(record, actor.team, [actor.team])).join('\n');
      // Labels are kept, and these have the same words.
      expect(lines.replace(/"(user|project|session|mcp_server)":"(\\.|[^"])*"/g, '')).not.toMatch(
        /Stock|Price|offline|left/i,
      );
      expect((await upload(actor, lines)).report.rejected).toEqual([]);
      await storedIds(actor, records);
      expect(await takeRows()).toEqual(whole);
    }),
    { seed: 15, numRuns: 20, endOnFailure: true },
  );
});

test("the rejected lines of a usage-only team's file are remembered without their words", async () => {
  const [actor, marker] = [teamActor(), newMarker()];
  await setKeepContent(LOCAL_ACTOR, actor.team, false);
  const folder = tempFolder({ 'calls.jsonl': `{"messages":["${marker}"]}\n` });
  await vi.waitFor(() => expect(hasSettled(listInputFiles([folder])[0], Date.now())).toBe(true), 10_000);
  expect((await importPaths(actor, [folder])).rejected).toMatchObject([{ reason: expect.stringContaining(marker) }]);
  expect(await tablesHolding('must be an object')).toEqual(['imported_files']);
  expect(await tablesHolding(marker)).toEqual([]);
});
