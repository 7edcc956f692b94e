import type { EventEmitter } from 'node:events';
import {
  type BackendFactory,
  PostgresConnection,
  type PostgresConnectionOptions,
  PostgresQueueBackend,
  Queue,
  Worker,
} from 'bullmq';
import { openDatabaseUrl } from '@/db/client';
import type { Backend } from './backend';

class SharedConnection extends PostgresConnection {
  /** Every queue's worker listens on this one client. */
  override async getListenClient(): ReturnType<PostgresConnection['getListenClient']> {
    const client = await super.getListenClient();
    (client as unknown as EventEmitter).setMaxListeners(0);
    return client;
  }
}

/** All queues share four connections. Left to BullMQ each would have three, and two workers would fill a default server. */
export function postgresBackend(onError: (error: Error) => void): Backend {
  // `pipeline` lets the workers send their LISTENs together.
  const connection = { connectionString: openDatabaseUrl(), schema: 'queue', migrate: true, max: 3, pipeline: true };
  const shared = new SharedConnection(connection).on('error', onError).setMaxListeners(0);

  const factory: BackendFactory<PostgresQueueBackend, PostgresConnectionOptions> = (name, options, kind) => {
    const backend = new PostgresQueueBackend(shared, name, options, false);
    // This ends a wait on the connection that was lost, and has the next one listen anew.
    const listenAgain = (): Promise<void> => backend.disconnectBlocking().then(() => backend.reconnectBlocking());
    if (kind?.withBlockingConnection) shared.on('listenerinvalidated', listenAgain);
    return backend;
  };

  return {
    queue: (name) => new Queue(name, { connection }, factory).on('error', onError),
    worker: (name, processor, settings) =>
      new Worker(name, processor, { ...settings, connection }, factory).on('error', onError),
    close: () => void shared.close().catch(onError),
  };
}
