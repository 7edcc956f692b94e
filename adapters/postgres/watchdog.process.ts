// One detached process per data folder. It alone creates, starts, restarts and stops the embedded Postgres.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@/core/errors';
import { readCluster, stillExists, type WatchdogAnswer, watchdogAddress } from './cluster';
import { initialize } from './initialize';
import { type Installation, prepareInstallation } from './installation';
import { adoptServer, type RunningServer, startServer } from './server';

/** How long Postgres stays up after its last user leaves, so that a script's next command need not start it again. */
const LINGER_MS = 3000;

/** The watchdog's socket. Each connection is a lease: a process that is using Postgres, and is told its port. */
class LeaseServer {
  private readonly holders = new Set<Socket>();
  private readonly server: Server = createServer((socket) => this.admit(socket));
  private answer: WatchdogAnswer | null = null;
  private idleAt = performance.now() + LINGER_MS;

  /** False if another watchdog has the address. */
  async open(address: string): Promise<boolean> {
    // Where the address is a file, it outlives a killed watchdog.
    if (address.startsWith('/') && !(await isListening(address))) rmSync(address, { force: true });
    return once(this.server.listen(address), 'listening').then(
      () => true,
      () => false,
    );
  }

  get inUse(): boolean {
    return this.holders.size > 0;
  }

  get idle(): boolean {
    return !this.inUse && performance.now() >= this.idleAt;
  }

  /**
   * Sends the answer to every connected process, and to those that connect later. After null, they wait for the next.
   */
  announce(answer: WatchdogAnswer | null): void {
    this.answer = answer;
    for (const socket of this.holders) this.tell(socket);
  }

  private tell(socket: Socket): void {
    if (this.answer) socket.write(`${JSON.stringify(this.answer)}\n`);
  }

  private admit(socket: Socket): void {
    this.holders.add(socket);
    const leave = (lingerMs: number): void => {
      if (this.holders.delete(socket)) this.idleAt = performance.now() + lingerMs;
    };
    socket.on('error', () => socket.destroy());
    socket.on('close', () => leave(LINGER_MS));
    // Any data from a client asks for an immediate stop. The last client stays connected until Postgres has stopped.
    socket.on('data', () => {
      leave(0);
      if (this.inUse) socket.end();
    });
    this.tell(socket);
  }
}

async function isListening(address: string): Promise<boolean> {
  const socket = connect(address);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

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
