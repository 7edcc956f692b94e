import postgres from 'postgres';
import { expect, onTestFinished, test } from 'vitest';
import journal from '@/drizzle/meta/_journal.json';
import { questions } from '@/testing/benchmark-workspace';
import { startMockProvider } from '@/testing/mock-provider';
import { runCli, startCli } from '@/testing/run-cli';
import { startStoppablePostgres } from '@/testing/stoppable-postgres';
import { tempFolder } from '@/testing/temp-folder';

const READY = { web: /Sign in +(\S+)\s/, proxy: /Gateway +(\S+)\s/, worker: /(waiting) for jobs/ };

test('two of each role start at once on an empty database, and serve as one', { timeout: 180_000 }, async () => {
  const [database, provider] = await Promise.all([startStoppablePostgres(), startMockProvider()]);
  const sql = postgres(database.url, { max: 1 });
  const cwd = tempFolder({
    'skillgauge.yaml': JSON.stringify({ providers: { mock: { base_url: provider.url } } }),
    'benchmark.yaml': JSON.stringify({ model: 'mock/small', prompts: questions(5) }),
  });
  const options = { cwd, home: tempFolder(), env: { DATABASE_URL: database.url }, built: true };
  const roles = ['web', 'web', 'proxy', 'proxy', 'worker', 'worker'] as const;
  const started = roles.map((role) => startCli(role === 'worker' ? [role] : [role, '--port', '0'], options));
  onTestFinished(async () => {
    await Promise.all([...started.map((role) => role.stop('SIGKILL')), sql.end(), provider.close()]);
    await database.stop();
  });
  const [link, otherLink, ...gateways] = await Promise.all(
    started.map(async (role, index) => (await role.waitFor(READY[roles[index]]))[1]),
  );
  const [one, other] = [link, otherLink].map((url) => new URL(url).origin);
  expect(await sql`select from drizzle.__drizzle_migrations`).toHaveLength(journal.entries.length);
  expect(await sql`select from workers`).toHaveLength(2);

  const signedIn = await fetch(link, { redirect: 'manual' });
  const cookie = signedIn.headers
    .getSetCookie()
    .map((line) => line.split(';')[0])
    .join('; ');
  expect((await fetch(`${other}/settings/account`, { headers: { cookie }, redirect: 'manual' })).status).toBe(200);

  const { key } = (await runCli(['keys', 'create', '--team', 'default', '--role', 'admin', '--json'], options)).json();
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const read = async (url: string, init = {}) => (await fetch(url, { headers, ...init })).json();
  const { id } = await read(`${one}/api/v1/runs`, { method: 'POST', body: '{"benchmark": "benchmark.yaml"}' });
  await expect.poll(() => read(`${other}/api/v1/runs/${id}`)).toMatchObject({ status: 'complete', trials: 5 });

  for (let call = 0; call < 20; call++) {
    const body = JSON.stringify({ model: 'small', messages: [{ role: 'user', content: `Call ${call}` }] });
    await read(`${gateways[call % 2]}/mock/chat/completions`, { method: 'POST', body, headers: {} });
  }
  for (const web of [one, other])
    await expect.poll(() => read(`${web}/api/v1/costs`)).toMatchObject({ total: { captures: 25 } });
  // Well within a default server's hundred.
  expect((await sql`select from pg_stat_activity where backend_type = 'client backend'`).length).toBeLessThan(60);
});
