import { expect, test } from 'vitest';
import { exposeMetrics } from '@/adapters/metrics/measure';
import { getHealth } from '@/services/system/health';
import { useTestDatabase } from '@/testing/database';
import { startRoleThread } from './role-thread';
import { startMetrics } from './start-metrics';

useTestDatabase();

test('the worker takes jobs in a thread, which shows in the metrics of the process', async () => {
  startMetrics('web');
  const worker = await startRoleThread('worker');
  await expect.poll(getHealth).toMatchObject({ worker: 'ok' });
  await expect.poll(exposeMetrics).toMatch(/jobs_total{queue="heartbeat",outcome="done",role="worker"} \d/);
  await worker.close();
});

test('a thread that cannot start gives its reason', async () => {
  process.env.REDIS_URL = 'localhost';
  await expect(startRoleThread('worker')).rejects.toMatchObject({
    code: 'invalid',
    message: expect.stringContaining('REDIS_URL'),
  });
});
