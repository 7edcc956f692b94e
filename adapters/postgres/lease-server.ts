import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import type { WatchdogAnswer } from './cluster';

/** How long Postgres stays up after its last user leaves, so that a script's next command need not start it again. */
const LINGER_MS = 3000;

/** The watchdog's socket. Each connection is a lease: a process that is using Postgres, and is told its port. */
export class LeaseServer {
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
