import { randomInt } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import type { Cluster } from './cluster';

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}

/** The same port as last time if it is free, so that open pools find a restarted server. */
export async function choosePort(cluster: Cluster): Promise<number> {
  const file = join(cluster.folder, 'port');
  let port = existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0;
  for (let tries = 0; !port || !(await isFree(port)); tries++) {
    if (tries === 100) throw new Error('No port on 127.0.0.1 is free.');
    // Below the range from which the system picks ports for outgoing connections.
    port = randomInt(20_000, 32_000);
  }
  writeFileSync(file, String(port));
  return port;
}
