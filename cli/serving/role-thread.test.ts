import { expect, test } from 'vitest';
import { getHealth } from '@/services/system/health';
import { useTestDatabase } from '@/testing/database';
import { startRoleThread } from './role-thread';

useTestDatabase();

test('the worker takes jobs in a thread, until it is closed', async () => {
  const worker = await startRoleThread('worker');
  await expect.poll(getHealth).toMatchObject({ worker: 'ok' });
  await worker.close();
});

test('a thread that cannot start gives its reason', async () => {
  process.env.REDIS_URL = 'localhost';
  await expect(startRoleThread('worker')).rejects.toMatchObject({
    code: 'invalid',
    message: expect.stringContaining('REDIS_URL'),
  });
});
