import { expect, test } from 'vitest';
import { pg } from '@/db/client';
import { useTestDatabase } from '@/testing/database';
import { teamActor } from '@/testing/stored-captures';
import { listAlerts } from './list-alerts';

useTestDatabase();

test('pages hold every alert once, in order, though many share their time', async () => {
  const actor = teamActor();
  await pg()`
    insert into alerts (team, kind, subject, title, text, path, delivery, created_at)
    select ${actor.team}, (array['bloat', 'budget'])[1 + n % 2], n, n, '', '/', 'none', now() - n / 4 * interval '1 ms'
    from generate_series(1, 11) as n`;
  const paged = [];
  let cursor: string | undefined;
  do {
    const { items, next_cursor } = await listAlerts(actor, { limit: 3, cursor });
    paged.push(...items);
    cursor = next_cursor ?? undefined;
  } while (cursor);
  expect(paged).toHaveLength(11);
  expect(paged).toEqual((await listAlerts(actor, {})).items);
});
