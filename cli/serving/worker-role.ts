import { log } from '@/adapters/log';
import { recordHeartbeat } from '@/services/system/health';
import { startWorker } from '@/worker/start-worker';
import type { Role } from './role-thread';

export async function startWorkerRole(): Promise<Role> {
  const worker = await startWorker(log.warn);
  // After a night off, the last heartbeat would make a worker look stalled until its first job.
  await recordHeartbeat().catch(() => {});
  return worker;
}
