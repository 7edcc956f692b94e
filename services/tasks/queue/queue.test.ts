import { once } from 'node:events';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { pg } from '@/db/client';
import { useTestDatabase } from '@/testing/database';
import { freePort } from '@/testing/free-port';
import { hasRedis, startRedis } from '@/testing/redis';
import { openBackend } from './backend';
import { consumeJobs } from './consume';
import { enqueue } from './enqueue';
import { JOBS, type JobContext, type JobHandlers } from './jobs';

useTestDatabase();
process.env.SKILLGAUGE_LOCK_SECONDS = '1.5';
const alone = { id: 'only', hasOthers: async () => false, log: () => {} };

const consumers: { close(): Promise<void> }[] = [];
afterEach(() => Promise.all(consumers.splice(0).map((consumer) => consumer.close())));

const add = (mark: string) => enqueue('heartbeat', { mark } as never);

/** Calls `handler` for the jobs with this mark, and lets the recurring ones pass. */
async function consume(mark: string, handler: (context: JobContext) => unknown, log = () => {}) {
  const handle = async (payload: { mark?: string }, context: JobContext) => payload.mark === mark && handler(context);
  const handlers = Object.fromEntries(Object.keys(JOBS).map((name) => [name, handle])) as unknown as JobHandlers;
  const consumer = await consumeJobs(handlers, { ...alone, log });
  consumers.push(consumer);
  return consumer;
}

function behavesAsAQueue() {
  test('keeps a job until a worker starts, and holds the same job once', async () => {
    await Promise.all([add('early'), add('early')]);
    await add('last');
    const [early, last] = [vi.fn(), vi.fn()];
    const handlers = { heartbeat: async ({ mark }: { mark?: string }) => ({ early, last })[mark ?? '']?.() };
    const idle = Object.fromEntries(Object.keys(JOBS).map((name) => [name, async () => {}]));
    consumers.push(await consumeJobs({ ...idle, ...handlers } as unknown as JobHandlers, alone));
    await expect.poll(() => last.mock.calls.length).toBe(1);
    expect(early).toHaveBeenCalledTimes(1);
  });

  test('tries a job again after an error with a NUL in it', async () => {
    const handler = vi.fn().mockRejectedValueOnce(new Error('bad \0 byte'));
    const log = vi.fn();
    await consume('nul', handler, log);
    await add('nul');
    await expect.poll(() => handler.mock.calls.length).toBe(2);
    expect(log).toHaveBeenCalledWith('The job heartbeat failed: bad \uFFFD byte');
  });

  test('hands back the job of a worker that is stopped', async () => {
    const interrupted = vi.fn(({ signal }: JobContext) => once(signal, 'abort').then(() => signal.throwIfAborted()));
    const first = await consume('stopped', interrupted);
    await add('stopped');
    await expect.poll(() => interrupted.mock.calls.length).toBe(1);
    await first.close();
    const next = vi.fn();
    await consume('stopped', next);
    await expect.poll(() => next.mock.calls.length).toBe(1);
  });

  test('takes over the job of a worker that died', async () => {
    await add('orphaned');
    const backend = await openBackend(() => {});
    const hang = vi.fn(() => new Promise(() => {}));
    const settings = { lockDuration: 1000, stalledInterval: 500 };
    const dying = backend.worker('heartbeat', async (job) => job.data.mark && hang(), settings);
    await expect.poll(() => hang.mock.calls.length).toBe(1);
    await dying.close(true);
    backend.close();
    const next = vi.fn();
    await consume('orphaned', next);
    await expect.poll(() => next.mock.calls.length).toBe(1);
  });
}

describe('on Postgres', () => {
  behavesAsAQueue();

  test('goes on after losing every connection', async () => {
    const handler = vi.fn();
    await consume('after', handler);
    await pg()`
      select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and pid <> pg_backend_pid()`;
    await add('after');
    await expect.poll(() => handler.mock.calls.length).toBe(1);
  });
});

describe.runIf(hasRedis || process.env.CI)('on Redis (skipped without redis-server, except in CI)', () => {
  let redis: Awaited<ReturnType<typeof startRedis>>;
  beforeAll(async () => {
    redis = await startRedis();
    process.env.REDIS_URL = redis.url;
  });
  afterAll(() => redis.stop());
  behavesAsAQueue();
});

test('says so when Redis cannot be reached', async () => {
  process.env.REDIS_URL = `redis://127.0.0.1:${await freePort()}`;
  await expect(openBackend(() => {})).rejects.toThrow(/REDIS_URL: connect ECONNREFUSED/);
  await expect(add('left to the workers')).resolves.toBeUndefined();
});
