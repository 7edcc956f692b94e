import { parentPort, workerData } from 'node:worker_threads';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import type { GatewayReport } from '@/core/system/gateway-report';
import { segmentDeliverer } from '@/services/gateway/deliver-segments';
import type { Destination } from '@/services/gateway/destination';
import type { Delivery } from '@/services/gateway/drain';
import type { FromThread, ThreadData, ToThread } from './drain-worker';

function send(message: FromThread): void {
  parentPort?.postMessage(message);
}

function report(notice: string): void {
  send({ notice });
}

/** Each is loaded only if it is used: a laptop's gateway has no database. */
async function openDestination({ server }: ThreadData): Promise<Destination> {
  if (server) return (await import('@/services/gateway/server-destination')).serverDestination(server, report);
  return (await import('@/services/gateway/database-destination')).databaseDestination(LOCAL_ACTOR);
}

const destination = await openDestination(workerData as ThreadData);
const deliver = segmentDeliverer(destination, report);

async function passOn(reports: GatewayReport[]): Promise<Delivery> {
  try {
    await destination.open();
    await destination.report(reports);
    return { status: 'stored', stored: 0, rejected: 0 };
  } catch (error) {
    return { status: 'down', reason: messageOf(error) };
  }
}

parentPort?.on('message', async (message: ToThread) => {
  if (message !== 'close') {
    send({
      batch: message.batch,
      delivery: await ('paths' in message ? deliver(message.paths) : passOn(message.reports)),
    });
    return;
  }
  await destination.close();
  process.exit();
});

// A wrong key or database shows at the start, and not only with the first call.
destination.open().catch((error: unknown) => report(`Captures will wait in the spool: ${messageOf(error)}`));
