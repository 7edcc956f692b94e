import postgres from 'postgres';
import { expect, test } from 'vitest';
import { pg } from '@/db/client';
import { useTestDatabase } from '@/testing/database';
import { cutOffFrozenWorkers } from './workers';

const database = useTestDatabase();
process.env.SKILLGAUGE_LOCK_SECONDS = '1';

test("ends a worker's silent transaction once it holds others up, and nobody else's", async () => {
  const holders = { frozen: 'skillgauge worker', unwanted: 'skillgauge worker', command: 'skillgauge' };
  const clients = [];
  for (const [team, application_name] of Object.entries(holders)) {
    const client = postgres(database.url, { max: 1, connection: { application_name } });
    clients.push(client);
    await client`insert into teams (name) values (${team})`;
    await client.unsafe(`begin; select from teams where name = '${team}' for update`);
  }
  const written: string[] = [];
  const writes = ['frozen', 'command'].map((team) =>
    pg()`update teams set name = name where name = ${team}`.then(() => written.push(team)),
  );
  await expect.poll(() => cutOffFrozenWorkers().then(() => written), { interval: 250 }).toEqual(['frozen']);
  const open = pg()`select from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`;
  expect(await open).toHaveLength(2);
  await Promise.all([...clients.map((client) => client.end({ timeout: 0 })), ...writes]);
});
