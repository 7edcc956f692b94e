import type { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type BackendFactory,
  PostgresConnection,
  type PostgresConnectionOptions,
  PostgresQueueBackend,
  Queue,
  Worker,
} from 'bullmq';
import { lockMs } from '@/adapters/env';
import { type ClientClass, withCheckedLogin } from '@/adapters/postgres/checked-login';
import { type ConnectionSettings, nodePostgresOptions } from '@/adapters/postgres/connection-settings';
import { currentServer } from '@/adapters/postgres/reach-server';
import { messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { withinTime } from '@/core/within-time';
import { openDatabaseSettings } from '@/db/client';
import type { Backend } from './backend';

const SCHEMA = 'queue';
const PAUSE_MS = 1000;

type Client = Awaited<ReturnType<PostgresConnection['getListenClient']>>;

const useSchema = (client: Pick<Client, 'query'>): Promise<unknown> => client.query(`set search_path to ${SCHEMA}`);

class SharedConnection extends PostgresConnection {
  private readonly prepared = new WeakMap<Client, Promise<unknown>>();
  private isLooking = false;
  /** When the connection was made, or last found broken. */
  steadySince: number = Date.now();

  constructor(
    options: PostgresConnectionOptions,
    private readonly settings: ConnectionSettings,
  ) {
    super(options);
    // BullMQ adds the schema to the login's options, which poolers refuse or drop.
    this.configure({ options: settings.parameters.options });
    const makers = this as unknown as Record<'pool' | 'pgModule', { Client: ClientClass }>;
    makers.pool.Client = withCheckedLogin(makers.pgModule.Client, settings.parameters);
    makers.pgModule = { ...makers.pgModule, Client: makers.pool.Client };
  }

  /** Changes how the pool and the listener make their next connections. */
  private configure(options: object): void {
    const { pool, listenClientConfig } = this as unknown as { pool: { options: object }; listenClientConfig: object };
    for (const config of [pool.options, listenClientConfig]) Object.assign(config, options);
  }

  /** Of several servers, the one that takes writes may have changed. */
  async findServer(): Promise<void> {
    this.steadySince = Date.now();
    if (this.isLooking) return;
    this.isLooking = true;
    this.configure(await currentServer(this.settings));
    this.isLooking = false;
  }

  /** Every queue's worker listens on this one client. */
  override async getListenClient(): Promise<Client> {
    const client = await super.getListenClient().catch((error: unknown) => {
      void this.findServer();
      throw error;
    });
    (client as unknown as EventEmitter).setMaxListeners(0);
    if (!this.prepared.has(client)) this.prepared.set(client, useSchema(client));
    await this.prepared.get(client);
    return client;
  }
}

/** BullMQ pauses only after a refused socket. After any other error, such as a refused login, it asks again at once. */
class PausingBackend extends PostgresQueueBackend {
  override moveToActive(
    ...args: Parameters<PostgresQueueBackend['moveToActive']>
  ): ReturnType<PostgresQueueBackend['moveToActive']> {
    return super.moveToActive(...args).catch(async (error: unknown) => {
      void (this.connection as SharedConnection).findServer();
      await delay(PAUSE_MS);
      throw error;
    });
  }

  /** Nobody can renew a lock while the database is down, so after that every worker gets the time to do so. */
  override async moveStalledJobsToWait(): Promise<string[]> {
    const shared = this.connection as SharedConnection;
    if (Date.now() - shared.steadySince < lockMs()) return [];
    return super.moveStalledJobsToWait().catch((error: unknown) => {
      void shared.findServer();
      throw error;
    });
  }
}

/** All queues share four connections. Left to BullMQ each would have three, and two workers would fill a default server. */
export async function postgresBackend(onError: (error: Error) => void, withinMs: number): Promise<Backend> {
  const settings = openDatabaseSettings();
  const options = nodePostgresOptions(settings, await currentServer(settings));
  // `pipeline` lets the workers send their LISTENs together.
  const connection = { ...options, schema: SCHEMA, migrate: true, max: 3, pipeline: true, onConnect: useSchema };
  const shared = new SharedConnection(connection, settings).on('error', onError).setMaxListeners(0);
  shared.on('listenerinvalidated', () => shared.findServer());
  const close = (): void => void shared.close().catch(onError);
  // BullMQ remembers a failure of this for good, and a worker would then ask again without a pause.
  await withinTime(shared.waitUntilReady(), withinMs, 'It').catch((error: unknown) => {
    close();
    const reason = messageOf(error) || systemCode(error);
    throw new SkillgaugeError('unavailable', `The job queue cannot use the database: ${reason}`, { cause: error });
  });

  const factory: BackendFactory<PostgresQueueBackend, PostgresConnectionOptions> = (name, options, kind) => {
    const backend = new PausingBackend(shared, name, options, false);
    // This ends a wait on the connection that was lost, and has the next one listen anew.
    const listenAgain = (): Promise<void> => backend.disconnectBlocking().then(() => backend.reconnectBlocking());
    if (kind?.withBlockingConnection) shared.on('listenerinvalidated', listenAgain);
    return backend;
  };

  return {
    queue: (name) => new Queue(name, { connection }, factory).on('error', onError),
    worker: (name, processor, settings) =>
      new Worker(name, processor, { ...settings, connection }, factory).on('error', onError),
    close,
  };
}
