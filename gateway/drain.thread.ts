import { parentPort, workerData } from 'node:worker_threads';
import { noteBudgets } from '@/adapters/spool/spool-root';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import { withinTime } from '@/core/within-time';
import { segmentDeliverer } from '@/services/gateway/deliver-segments';
import { databaseDestination, serverDestination } from '@/services/gateway/destination';
import type { Delivery } from '@/services/gateway/drain';
import { maskSegment } from '@/services/gateway/mask-segment';
import type { DrainTask, FromThread, ThreadData, ToThread } from './drain-worker';

/** A gateway's first calls wait for this answer. */
const BUDGETS_WITHIN_MS = 5000;

function send(message: FromThread): void {
  parentPort?.postMessage(message);
}

function report(notice: string): void {
  send({ notice });
}

const { server } = workerData as ThreadData;
const destination = server ? serverDestination(server, report) : databaseDestination(LOCAL_ACTOR);
const deliver = segmentDeliverer(destination, report);

async function handle(task: DrainTask): Promise<Delivery> {
  if ('paths' in task) return deliver(task.paths);
  try {
    if ('budgets' in task) {
      const budgets = await withinTime(destination.budgets(), BUDGETS_WITHIN_MS, 'The store');
      await noteBudgets(server, budgets);
      return { status: 'stored', stored: 0, rejected: 0, budgets };
    }
    if ('mask' in task) await maskSegment(task.mask, server);
    else await destination.check().then(() => destination.report(task.reports));
    return { status: 'stored', stored: 0, rejected: 0 };
  } catch (error) {
    return { status: 'down', reason: messageOf(error) };
  }
}

parentPort?.on('message', async (message: ToThread) => {
  if (message !== 'close') return send({ batch: message.batch, delivery: await handle(message) });
  await destination.close?.();
  process.exit();
});

// A wrong key or database shows at the start, and not only with the first call.
destination.check().catch((error: unknown) => report(`Captures will wait in the spool: ${messageOf(error)}`));
