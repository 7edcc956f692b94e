import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { CHAT_PATH, call, PATIENCE, providersAt, startProxy, statusOf } from '@/testing/gateway';
import { runCli } from '@/testing/run-cli';
import { tableContents } from '@/testing/table-contents';
import { tempFolder } from '@/testing/temp-folder';
import { chatReply, replying, startUpstream } from '@/testing/upstream';
import { pg } from './client';

const database = useTestDatabase();
const folder = tempFolder({ 'calls.jsonl': '{"messages": [{"role": "user", "content": "Hi"}]}\n' });

async function everything() {
  return [
    await tableContents(),
    await pg()`select count(*) from pg_class`,
    await pg()`table drizzle.__drizzle_migrations`,
  ];
}

let before: unknown;
beforeAll(async () => {
  await pg()`insert into drizzle.__drizzle_migrations (hash, created_at) values ('newer', 4e12)`;
  before = await everything();
});

test.each(['serve --port 0 --proxy-port 0', 'web --port 0', 'worker', 'import calls.jsonl', 'backup out.backup'])(
  '"%s" refuses a newer database, and writes nothing',
  async (line) => {
    const { code, stderr } = await runCli(line.split(' '), { cwd: folder, env: { DATABASE_URL: database.url } });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('set up by a newer Skillgauge') });
    expect(await everything()).toEqual(before);
  },
);

test('a gateway stores nothing in a newer database: calls pass, and wait in its spool', async () => {
  const upstream = Object.assign(await startUpstream(), { answer: replying(chatReply()) });
  const { port } = await startProxy([], {
    home: join(folder, 'home'),
    env: { DATABASE_URL: database.url, ...providersAt(upstream.url) },
  });
  expect((await call(port, CHAT_PATH)).status).toBe(200);
  await expect
    .poll(() => statusOf(port), PATIENCE)
    .toMatchObject({ waiting: 1, problem: expect.stringContaining('newer Skillgauge') });
  expect(await everything()).toEqual(before);
  await upstream.close();
});
