import { once } from 'node:events';
import type { Server } from 'node:http';
import type { Socket } from 'node:net';

const SWEEP_MS = 50;

/** Returns what stops a server listening and lets its requests end. Those still running after `graceMs` are cut off. */
export function gracefulClose(server: Server): (graceMs: number) => Promise<void> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));

  function closeIdle(): void {
    server.closeIdleConnections();
    // Browsers open connections ahead of need, and Node does not count one as idle before its first request.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  }

  return async (graceMs) => {
    const closed = once(server, 'close');
    server.close();
    // A busy client reuses its connection at once, and would never be found idle.
    server.prependListener('request', (_request, response) => {
      response.shouldKeepAlive = false;
    });
    const sweep = setInterval(closeIdle, SWEEP_MS);
    const deadline = setTimeout(() => server.closeAllConnections(), graceMs);
    await closed;
    clearInterval(sweep);
    clearTimeout(deadline);
    // The server reports that it has closed just before its last connections do.
    await new Promise((resolve) => setTimeout(resolve));
  };
}
