import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { conversations } from '@/testing/conversations';
import { useTestDatabase } from '@/testing/database';
import { details, storedIds, teamActor } from '@/testing/stored-captures';

useTestDatabase();

const TABLES = 'captures capture_contents turn_links skill_loads cost_rollups cost_totals sessions turns signals'.split(
  ' ',
);

/** Stores the batches, and takes all that they left out of the database again. */
async function stateAfter(actor, batches) {
  for (const batch of batches) await storedIds(actor, batch);
  await refreshSessions(actor);
  const queries = [
    // Which pieces of a body are kept as blocks depends on what the process has seen.
    ...TABLES.map((table) => `select to_jsonb(t) - 'body' - 'block_hashes' as row from ${table} t`),
    'select session, cost_pico from session_costs',
    'select id, kind, tool, error, skill from failure_causes where id in (select cause_id from captures)',
  ];
  const state = [];
  for (const query of queries) state.push((await pg().unsafe(query)).map((row) => JSON.stringify(row)).sort());
  await pg().unsafe([...TABLES, 'session_costs', 'failure_causes'].map((table) => `delete from ${table}`).join(';'));
  return state;
}

const arrivals = conversations.chain((records) =>
  fc.record({
    records: fc.constant(records),
    shuffled: fc.shuffledSubarray(records, { minLength: records.length }),
    sizes: fc.infiniteStream(fc.integer({ min: 1, max: 4 })),
  }),
);

test.each([true, false])('any order of arrival ends in the same stored state (content kept: %s)', async (keep) => {
  const actor = teamActor();
  await setKeepContent(LOCAL_ACTOR, actor.team, keep);
  await fc.assert(
    fc.asyncProperty(arrivals, async ({ records, shuffled, sizes }) => {
      const batches = [];
      for (const left = [...shuffled]; left.length > 0; ) batches.push(left.splice(0, sizes.next().value));
      expect(await stateAfter(actor, batches)).toEqual(await stateAfter(actor, [records]));
    }),
    { seed: 15, numRuns: 30, endOnFailure: true },
  );
});

test.each([1, 3])('calls without times link when they come last first, %d at a time', async (size) => {
  const steps = [user('Stock?'), callsTool('call_9fQ2xL0aZ', 'lookup'), toolResult('call_9fQ2xL0aZ', 'Error: offline')];
  steps.push(assistant('Sorry'), user('Never mind'), assistant('Bye'));
  const records = [5, 3, 1].map((at) => chatRecord({ history: steps.slice(0, at), reply: steps[at] }));
  const [actor, ids] = [teamActor(), []];
  while (records.length > 0) ids.push(...(await storedIds(actor, records.splice(0, size))));
  const captures = await details(ids);
  expect(new Set(captures.map(({ session }) => session)).size).toBe(1);
  expect(captures[2]).toMatchObject({ failure: { message: 'lookup: Error: offline' }, tool_score: 0 });
});
