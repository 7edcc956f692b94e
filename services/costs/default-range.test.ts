import { expect, test } from 'vitest';
import { pg } from '@/db/client';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { defaultRange } from './default-range';

useTestDatabase();

test.each([
  { ages: [200, 100], used: 90, range: 'all' },
  { ages: [200, 100, 1], used: 0, range: 'all' },
  { ages: [200, 100, 1], used: 90, range: '30d' },
  { ages: [200, 2, 1], used: 0, range: '30d' },
])('captures $ages days old, after $used days of use, open on $range', async ({ ages, used, range }) => {
  const actor = teamActor();
  const ago = (days: number) => new Date(Date.now() - days * 86_400_000);
  await storedIds(
    actor,
    ages.map((days) => chatRecord({ timestamp: ago(days).toISOString() })),
  );
  await pg()`update teams set created_at = ${ago(used)} where name = ${actor.team}`;
  expect(await defaultRange(actor, 'UTC')).toBe(range);
});
