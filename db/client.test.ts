import { expect, test } from 'vitest';
import { ensureTeam } from '@/services/teams/ensure-team';
import { useTestDatabase } from '@/testing/database';
import { closeDatabase, db, openDatabase, pg } from './client';
import { teams } from './schema/teams';

useTestDatabase();

test('pg() converts dates and JSON although drizzle is in use', async () => {
  await ensureTeam('shop');
  const [team] = await db().select().from(teams);
  expect(team?.created_at).toBeInstanceOf(Date);
  const at = new Date('2026-03-01T10:00:00.123Z');
  const [row] = await pg()`select ${at}::timestamptz as at, ${pg().json({ a: [1] })}::jsonb as value`;
  expect(row).toEqual({ at, value: { a: [1] } });
});

test('the database is UTF-8, knows the case of other alphabets and commits durably', async () => {
  const [row] = await pg()`
    select lower('ÉТ') as lower, current_setting('fsync') as fsync, current_setting('synchronous_commit') as commit`;
  expect(row).toEqual({ lower: 'éт', fsync: 'on', commit: 'on' });
});

test('refuses a database that a newer version has migrated', async () => {
  await pg()`update drizzle.__drizzle_migrations set created_at = created_at + 1`;
  await closeDatabase();
  await expect(openDatabase()).rejects.toThrow('newer Skillgauge');
});
