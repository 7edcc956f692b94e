import { expect, test } from 'vitest';
import { pg } from '@/db/client';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { finishImport } from './finish-import';

useTestDatabase();

test('a large import leaves statistics and run summaries, and a small one leaves them to the next read', async () => {
  const actor = teamActor();
  await storedIds(actor, [chatRecord({ run: 'nightly', prompt: 'greeting' })]);
  const summaries = () => pg()`select from runs where team = ${actor.team} and summary_revision = revision`;
  await finishImport(1);
  expect(await summaries()).toHaveLength(0);

  await finishImport(100_000);
  expect(await summaries()).toHaveLength(1);
  expect(await pg()`select from pg_stats where tablename = 'captures' and attname = 'team'`).toHaveLength(1);
});
