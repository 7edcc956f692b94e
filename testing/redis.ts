import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { freePort } from './free-port';
import { tempFolder } from './temp-folder';

export const hasRedis: boolean = spawnSync('redis-server', ['--version']).status === 0;

/** A `redis-server` of the test's own, which keeps nothing on disk. */
export async function startRedis(atPort?: number): Promise<{ url: string; stop(): Promise<unknown> }> {
  const port = atPort ?? (await freePort());
  const server = spawn('redis-server', ['--bind', '127.0.0.1', '--port', String(port), '--save', ''], {
    cwd: tempFolder(),
  });
  const exited = once(server, 'exit');
  await new Promise<void>((resolve, reject) => {
    server.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve());
    exited.then(() => reject(new Error('redis-server ended before it was ready.')), reject);
  });
  return {
    url: `redis://127.0.0.1:${port}`,
    stop() {
      server.kill();
      return exited;
    },
  };
}
