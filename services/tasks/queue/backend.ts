import { type JobScheduler, type Processor, Queue, Worker, type WorkerOptions } from 'bullmq';
import { redisUrl } from '@/adapters/env';
import { generatedValue } from '@/db/generated-value';
import { connectRedis } from './connect-redis';
import type { JobName } from './jobs';
import { postgresBackend } from './postgres-backend';

type JobQueue = Pick<Queue, 'add' | 'addBulk' | 'getJobCounts' | 'upsertJobScheduler' | 'waitUntilReady' | 'close'>;
export type JobWorker = Pick<Worker, 'waitUntilReady' | 'pause' | 'resume' | 'close'> & {
  jobScheduler: Promise<Pick<JobScheduler, 'getScheduler'>>;
};
type WorkerSettings = Omit<WorkerOptions, 'connection'>;

/** BullMQ on Redis if `REDIS_URL` is set, and otherwise on the open database. */
export interface Backend {
  queue(name: JobName): JobQueue;
  worker(name: JobName, processor: Processor, settings: WorkerSettings): JobWorker;
  /** After its queues and workers. */
  close(): void;
}

const CONNECT_WITHIN_MS = 3000;
/** The first worker creates the queue's tables in Postgres, and the others wait for it. */
const SET_UP_WITHIN_MS = 60_000;

type ErrorListener = (error: Error) => void;

async function redisBackend(url: string, onError: ErrorListener): Promise<Backend> {
  // Installations that share a Redis must not take each other's jobs.
  const prefix = `skillgauge-${await generatedValue('installation_id')}`;
  const connection = await connectRedis(url, CONNECT_WITHIN_MS, { maxRetriesPerRequest: null });
  return {
    queue: (name) => new Queue(name, { connection, prefix }).on('error', onError),
    worker: (name, processor, settings) =>
      new Worker(name, processor, { ...settings, connection, prefix }).on('error', onError),
    close: () => connection.disconnect(),
  };
}

export async function openBackend(onError: ErrorListener, withinMs: number = SET_UP_WITHIN_MS): Promise<Backend> {
  const url = redisUrl();
  return url ? redisBackend(url, onError) : postgresBackend(onError, withinMs);
}
