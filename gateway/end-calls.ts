import { once } from 'node:events';
import type { Server } from 'node:http';

const SWEEP_MS = 50;

/** Stops listening and lets the calls under way end. Those still running after `graceMs` are cut off. */
export async function endCalls(server: Server, graceMs: number): Promise<void> {
  const closed = once(server, 'close');
  server.close();
  // A busy client reuses its connection at once, and would never be found idle.
  server.prependListener('request', (_request, response) => {
    response.shouldKeepAlive = false;
  });
  const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), graceMs);
  await closed;
  clearInterval(sweep);
  clearTimeout(deadline);
  // The server reports that it has closed just before its last connections do.
  await new Promise((resolve) => setTimeout(resolve));
}
