import { expect, test } from 'vitest';
import { sum } from '@/core/arithmetic';
import { pickCaptures } from '@/services/captures/query/sample-captures';
import { longChat, prose } from '@/testing/agent-traffic';
import { chatRecord, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { auditedCalls } from './audited-calls';
import { getFindings } from './get-findings';

useTestDatabase();

test('a long chat is audited from a few of its calls, with the figures of all', async () => {
  const actor = teamActor();
  const records = [...longChat(500, (turn) => (turn >= 333 ? prose(73, 12_000) : ''))];
  await storedIds(actor, records);
  const { captures, captures_read, input_tokens, items } = await getFindings(actor);
  expect(captures).toBe(500);
  expect(captures_read).toBeLessThan(200);
  const reported = sum(records.map(({ usage }) => (usage as { input_tokens: number }).input_tokens));
  expect(sum(Object.values(input_tokens)) / reported).toBeCloseTo(1, 1);
  expect(items.find(({ kind }) => kind === 'unused_tools')).toMatchObject({ name: 'calendar', calls: 500 });
  expect(items.find(({ kind }) => kind === 'bloat')).toMatchObject({
    first_seen: records[333]?.timestamp,
    calls: expect.toSatisfy((calls: number) => Math.abs(calls - 167) < 10),
  });
});

test('captures that would not fit in memory are sampled, whatever size they report', async () => {
  const records = Array.from({ length: 200 }, (_, seed) => chatRecord({ history: [user(prose(seed, 20_000))] }));
  const ids = new Set(await storedIds(teamActor(), records));
  const picked = (await pickCaptures(undefined, 1000)).flatMap((row) => (ids.has(row.id) ? { ...row, weight: 1 } : []));
  const calls = await auditedCalls(picked, null, {}, 2e6);
  expect(calls.length).toBeLessThan(60);
  expect(sum(calls.map(({ weight }) => weight))).toBeCloseTo(200);
  expect(await auditedCalls(picked, null, {}, 2e6)).toEqual(calls);
});
