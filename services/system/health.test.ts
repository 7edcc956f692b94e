import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeLossCount } from '@/adapters/spool/loss-counts';
import { spoolRoot } from '@/adapters/spool/spool-root';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { useTestDatabase } from '@/testing/database';
import { dismissLosses, recordGatewayReports } from './gateway-reports';
import { getHealth, recordHeartbeat } from './health';

useTestDatabase();

const HEALTHY = { status: 'ok', worker: 'ok', queue: 'ok', spool: 'ok', not_captured: 0 };
const keyOf = (team: string): Actor => ({ kind: 'key', name: 'k', team, admin: false, roles: { [team]: 'ingest' } });
const lost = (not_captured: number, spool?: object) => ({
  reports: [{ id: 'laptop', not_captured, lost_seconds_ago: 0, spool }],
});

it('is degraded while no worker finishes a job, but not before the first has started', async () => {
  expect(await getHealth()).toEqual({ ...HEALTHY, worker: 'not_started' });
  await recordHeartbeat();
  await pg()`update system_values set value = (now() - interval '2 minutes')::text where name = 'worker_heartbeat'`;
  expect(await getHealth()).toEqual({ ...HEALTHY, status: 'degraded', worker: 'stalled' });
  await recordHeartbeat();
  expect(await getHealth()).toEqual(HEALTHY);
});

it('tells a run that has just been queued from one that nobody takes', async () => {
  await pg()`insert into teams (name) values ('shop')`;
  await pg()`insert into runs (team, name, status, for_workers) values ('shop', 'waiting', 'queued', true)`;
  expect(await getHealth()).toEqual(HEALTHY);
  await pg()`update runs set created_at = now() - interval '2 minutes'`;
  expect(await getHealth()).toEqual({ ...HEALTHY, status: 'degraded', queue: 'stuck' });
  await pg()`delete from runs`;
});

it('sees a spool that does not drain, with no gateway there to say so', async () => {
  const folder = join(spoolRoot(), 'gone-1-0');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${Date.now()}-0-3.calls`), '');
  expect(await getHealth()).toEqual(HEALTHY);
  writeFileSync(join(folder, `${Date.now() - 120_000}-0-3.calls`), '');
  expect(await getHealth()).toEqual({ ...HEALTHY, status: 'degraded', spool: 'stuck' });
  rmSync(folder, { recursive: true });
});

it('counts a lost call once, however it hears of it, and only those since a dismissal', async () => {
  await recordGatewayReports(keyOf('shop'), lost(5, { host: 'h', state: 'full', waiting: 9, problem: 'Full\0' }));
  await recordGatewayReports(keyOf('shop'), lost(3));
  await recordGatewayReports(keyOf('other'), lost(1000));
  await writeLossCount(spoolRoot(), { id: 'laptop', count: 5, at: 0 });
  await writeLossCount(spoolRoot(), { id: 'unheard', count: 2, at: Date.now() - 120_000 });
  expect(await getHealth()).toEqual({ ...HEALTHY, status: 'degraded', spool: 'full', not_captured: 7 });

  await pg()`update gateway_reports set reported_at = now() - interval '2 minutes'`;
  await expect(dismissLosses(keyOf('shop'))).rejects.toMatchObject({ code: 'forbidden' });
  await dismissLosses(LOCAL_ACTOR);
  expect(await getHealth()).toEqual(HEALTHY);
  await recordGatewayReports(keyOf('shop'), lost(6));
  expect((await getHealth()).not_captured).toBe(1);
});
