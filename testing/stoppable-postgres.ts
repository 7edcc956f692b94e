import { connectionUrl, ensureCluster } from '@/adapters/postgres/cluster';
import { initialize } from '@/adapters/postgres/initialize';
import { prepareInstallation } from '@/adapters/postgres/installation';
import { type RunningServer, startServer } from '@/adapters/postgres/server';
import { tempFolder } from './temp-folder';

export interface StoppablePostgres {
  url: string;
  /** At once, as in a crash. */
  stop(): Promise<void>;
  start(): Promise<void>;
}

/** A server of the test's own, with no watchdog to bring it back. */
export async function startStoppablePostgres(): Promise<StoppablePostgres> {
  const cluster = ensureCluster(tempFolder());
  const installation = prepareInstallation(cluster);
  await initialize(cluster, installation);
  let server: RunningServer | undefined = await startServer(cluster, installation);
  return {
    url: connectionUrl(cluster, server.port),
    async stop() {
      await server?.stop('SIGQUIT');
      server = undefined;
    },
    async start() {
      server ??= await startServer(cluster, installation);
    },
  };
}
