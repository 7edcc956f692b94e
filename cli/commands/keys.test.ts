import { expect, test } from 'vitest';
import { pg } from '@/db/client';
import { authenticateKey } from '@/services/access/authenticate-key';
import { createKey, listKeys } from '@/services/access/keys';
import { useTestDatabase } from '@/testing/database';
import { runCli, startCli } from '@/testing/run-cli';

const database = useTestDatabase();
const options = () => ({ env: { DATABASE_URL: database.url } });
const keys = (...args: string[]) => runCli(['keys', ...args, '--json'], options());

test('a key is a member of its new team, is stored hashed, and ends when revoked', async () => {
  const { key, prefix } = (await keys('create', '--team', 'shop')).json();
  const actor = await authenticateKey(key);
  expect(actor).toMatchObject({ kind: 'key', team: 'shop', admin: false, roles: { shop: 'member' } });
  expect(JSON.stringify(await pg()`select * from api_keys`)).not.toContain(key.slice(prefix.length));
  expect((await keys('list')).json()).toMatchObject([{ prefix, team: 'shop', last_used_at: expect.any(String) }]);

  await expect(createKey(actor, { team: 'shop', role: 'viewer' })).rejects.toThrow('may not administer');
  await expect(listKeys(actor)).rejects.toThrow('may not administer');

  expect((await keys('revoke', prefix)).code).toBe(0);
  await expect(authenticateKey(key)).rejects.toMatchObject({ code: 'unauthenticated' });
  expect((await keys('revoke', prefix)).code).toBe(2);
});

test('an admin key is an admin, and a team needs a name', async () => {
  const { key } = (await keys('create', '--team', 'shop', '--role', 'admin')).json();
  expect((await authenticateKey(key)).admin).toBe(true);
  expect((await keys('create', '--team', ' ')).json().error.message).toBe('team: should not be empty');
});

test('output far larger than a pipe holds arrives whole, and a reader may hang up', async () => {
  await pg()`insert into api_keys (hash, prefix, team, role) select n, n, 'shop', 'viewer' from generate_series(1, 9999) n`;
  expect((await keys('list')).json()).toHaveLength(10_000);

  const { child, ended } = startCli(['keys', 'list'], options());
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});
