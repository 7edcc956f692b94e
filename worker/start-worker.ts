import { consumeJobs } from '@/adapters/queue/consume';
import { startDatabase } from '@/services/system/database';
import { HANDLERS } from './handlers';

export async function startWorker(log: (message: string) => void): Promise<{ close(): Promise<void> }> {
  await startDatabase();
  return consumeJobs(HANDLERS, { log });
}
