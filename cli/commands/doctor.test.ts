import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { expect, it, onTestFinished } from 'vitest';
import type { Check } from '@/core/system/check';
import { pg } from '@/db/client';
import { useTestDatabase } from '@/testing/database';
import { freePort } from '@/testing/free-port';
import { hasRedis, startRedis } from '@/testing/redis';
import { type CliOptions, runCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';
import { TINY_SKILL } from '@/testing/tiny-benchmark';

const database = useTestDatabase();

async function doctor(options: CliOptions, port = 0) {
  const result = await runCli(['doctor', '--json', '--port', String(port), '--proxy-port', '0'], options);
  const { checks } = result.json<{ checks: Check[] }>();
  const troubles = checks.filter(({ status }) => status === 'fail' || status === 'warn');
  expect(troubles.filter(({ fix }) => !fix)).toEqual([]);
  const named = (status: string) =>
    Object.fromEntries(checks.filter((check) => check.status === status).map(({ name, detail }) => [name, detail]));
  return { ...result, failed: named('fail'), warned: named('warn'), skipped: named('skipped') };
}

const benchmark = (model: string) => `model: ${model}\nskills: [{ path: greeter }]\nprompts: [{ text: Hi }]\n`;

it('passes a fresh install, and names the keys that its benchmarks lack', async () => {
  const files = {
    'greeter/SKILL.md': TINY_SKILL,
    'a.yaml': benchmark('gpt-5-mini'),
    'fixtures/broken.yaml': benchmark('[]'),
    'b.yaml': benchmark('anthropic/m'),
  };
  const { code, failed, warned, stdout } = await doctor({
    cwd: tempFolder(files),
    env: { ANTHROPIC_API_KEY: 'dummy-value' },
  });
  expect([code, failed, warned.Keys]).toEqual([0, {}, 'OPENAI_API_KEY is not set.']);
  expect(stdout).not.toContain('dummy-value');
});

it('goes on past each failure, and shows no password', async () => {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  onTestFinished(() => void holder.close());
  const cwd = tempFolder({
    'skillgauge.yaml': 'connectors:\n  files: { command: no-such-program }\n',
    'greeter/SKILL.md': '#'.repeat(2 ** 21),
    'a.yaml': 'model: gpt-5-mini\nprompts: [{ txet: Hi }]\n',
    'a-file': '',
  });
  const env = {
    DATABASE_URL: `postgres://me:hunter2@127.0.0.1:${await freePort()}/none`,
    REDIS_URL: `redis://:hunter2@127.0.0.1:${await freePort()}`,
    SKILLGAUGE_URL: 'example.com/skillgauge',
    SKILLGAUGE_SPOOL_MB: 'lots',
  };
  const { port } = holder.address() as AddressInfo;
  const { code, failed, skipped, stdout, stderr } = await doctor({ cwd, env, home: join(cwd, 'a-file') }, port);
  expect([code, Object.keys(skipped)]).toEqual([1, ['Workers', 'Spool']]);
  expect(Object.keys(failed).join()).toBe(
    'Data folder,Variables,Database,Redis,Skills,Benchmarks,Connectors,SKILLGAUGE_URL,Dashboard port',
  );
  expect(stdout + stderr).not.toContain('hunter2');
});

it.skipIf(!hasRedis)('finds a Redis that evicts, a newer database and broken settings', async () => {
  const redis = await startRedis();
  onTestFinished(async () => void (await redis.stop()));
  const client = new Redis(redis.url);
  await client.config('SET', 'maxmemory-policy', 'allkeys-lru').finally(() => client.disconnect());
  await pg()`update drizzle.__drizzle_migrations set created_at = created_at + 1`;
  const cwd = tempFolder({ 'skillgauge.yaml': 'provders: {}\n' });
  expect((await doctor({ cwd, env: { DATABASE_URL: database.url, REDIS_URL: redis.url } })).failed).toEqual({
    Database: expect.stringContaining('newer Skillgauge'),
    Redis: expect.stringContaining('allkeys-lru'),
    'skillgauge.yaml': expect.stringContaining('provders'),
  });
});
