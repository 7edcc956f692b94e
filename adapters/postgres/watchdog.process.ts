// One detached process per data folder. It alone creates, starts, restarts and stops the embedded Postgres.
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@/core/errors';
import { readCluster, stillExists, watchdogAddress } from './cluster';
import { initialize } from './initialize';
import { type Installation, prepareInstallation } from './installation';
import { LeaseServer } from './lease-server';
import { adoptServer, type RunningServer, startServer } from './server';

const START_ATTEMPTS = 5;

const cluster = readCluster(process.argv[2] ?? '');
const leases = new LeaseServer();
let terminated = false;

/** Tries again, since the backends of a killed server hold its shared memory for a moment longer. */
async function bringUp(installation: Installation, attempt: number = 1): Promise<RunningServer> {
  try {
    return (await adoptServer(cluster, installation)) ?? (await startServer(cluster, installation));
  } catch (error) {
    if (attempt === START_ATTEMPTS || !stillExists(cluster)) throw error;
    await delay(200 * attempt);
    return bringUp(installation, attempt + 1);
  }
}

/** Returns once the server has ended, by itself or because it is no longer wanted. */
async function watch(server: RunningServer): Promise<void> {
  let alive = true;
  void server.exited.then(() => {
    alive = false;
  });
  leases.announce({ port: server.port });
  while (alive && !terminated && !leases.idle && stillExists(cluster)) await delay(100);
  leases.announce(null);
  if (alive) await server.stop(stillExists(cluster) ? 'SIGINT' : 'SIGQUIT');
}

if (await leases.open(watchdogAddress(cluster))) {
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => {
      terminated = true;
    });
  }
  try {
    const installation = prepareInstallation(cluster);
    await initialize(cluster, installation);
    do await watch(await bringUp(installation));
    while (leases.inUse && !terminated && stillExists(cluster));
  } catch (error) {
    leases.announce({ error: messageOf(error) });
    // Waits up to a second for connected processes to read the error and disconnect.
    for (let waited = 0; waited < 10 && (waited < 2 || leases.inUse); waited++) await delay(100);
  }
}
process.exit();
