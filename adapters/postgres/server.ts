import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import postgres from 'postgres';
import { systemCode } from '@/core/errors';
import { changeOwner, isRoot, serverAccount } from './account';
import { type Cluster, connectionUrl, stillExists } from './cluster';
import { type Installation, pathForProgram } from './installation';

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}

/** The same port as last time if it is free, so that open pools find a restarted server. */
async function choosePort(cluster: Cluster): Promise<number> {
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

/** `busy` is a server that is starting, recovering, stopping or not answering. */
type ServerState = 'ready' | 'busy' | 'absent';

const BUSY_CODES = ['57P03', '53300', 'CONNECT_TIMEOUT', 'QUERY_TIMEOUT'];

/** Asks the server itself, since a process id or a port in an old lock file may belong to anything by now. */
export async function probe(cluster: Cluster, port: number): Promise<ServerState> {
  const sql = postgres(connectionUrl(cluster, port), { max: 1, connect_timeout: 5, fetch_types: false });
  try {
    const [row] = await sql`show cluster_name`;
    return row?.cluster_name === cluster.id ? 'ready' : 'absent';
  } catch (error) {
    return BUSY_CODES.includes(systemCode(error)) ? 'busy' : 'absent';
  } finally {
    await sql.end({ timeout: 0 });
  }
}

export interface RunningServer {
  port: number;
  exited: Promise<unknown>;
  /** `SIGINT` is Postgres's clean stop; `SIGQUIT` writes nothing more. */
  stop(signal: 'SIGINT' | 'SIGQUIT'): Promise<void>;
}

/** Sized for bulk COPY on a laptop. `fsync` and `synchronous_commit` keep their safe defaults. */
const SETTINGS = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  max_connections: 300,
  shared_buffers: '256MB',
  work_mem: '16MB',
  maintenance_work_mem: '128MB',
  wal_level: 'minimal',
  max_wal_senders: 0,
  wal_buffers: '16MB',
  max_wal_size: '1GB',
  checkpoint_timeout: '15min',
  random_page_cost: 1.1,
  jit: 'off',
  // The shared hash tables of a parallel join outgrow the 64 MB of /dev/shm that a container has by default.
  enable_parallel_hash: 'off',
  log_checkpoints: 'off',
  // A failed statement, or the row that a COPY stopped at, may hold captured text.
  log_min_error_statement: 'panic',
  log_error_verbosity: 'terse',
};

function lockFile(installation: Installation): string {
  return join(installation.folder, 'data', 'postmaster.pid');
}

function readLockFile(installation: Installation): { pid: number; port: number; ready: boolean } | null {
  try {
    const lines = readFileSync(lockFile(installation), 'utf8').split('\n');
    return { pid: Number(lines[0]), port: Number(lines[3]), ready: lines[7]?.trim() === 'ready' };
  } catch {
    return null;
  }
}

function running(installation: Installation, pid: number, port: number, exited: Promise<unknown>): RunningServer {
  return {
    port,
    exited,
    async stop(signal) {
      // Windows has no signals; pg_ctl knows how Postgres emulates them.
      if (process.platform === 'win32') installation.run('pg_ctl', ['kill', signal.slice(3), String(pid)]);
      else process.kill(pid, signal);
      await exited;
    },
  };
}

/** Takes over a server whose watchdog was killed, or clears the lock file of one that is gone. */
export async function adoptServer(cluster: Cluster, installation: Installation): Promise<RunningServer | null> {
  const lock = readLockFile(installation);
  let state = lock?.port ? await probe(cluster, lock.port) : 'absent';
  while (lock && state === 'busy') state = await delay(100).then(() => probe(cluster, lock.port));
  if (!lock || state === 'absent') {
    rmSync(lockFile(installation), { force: true });
    return null;
  }
  const untilGone = async (): Promise<void> => {
    while ((await probe(cluster, lock.port)) !== 'absent') await delay(1000);
  };
  return running(installation, lock.pid, lock.port, untilGone());
}

export async function startServer(cluster: Cluster, installation: Installation): Promise<RunningServer> {
  const { folder } = installation;
  // The owner changes here and no earlier, since a Postgres that was still running would lose access to its files.
  if (isRoot() && statSync(folder).uid !== serverAccount(folder).uid) changeOwner(serverAccount(folder), folder);
  const port = await choosePort(cluster);
  const settings = Object.entries({ ...SETTINGS, port, cluster_name: cluster.id });
  const child = installation.run('postgres', [
    '-D',
    join(pathForProgram(folder), 'data'),
    ...settings.flatMap(([name, value]) => ['-c', `${name}=${value}`]),
  ]);
  const exited = once(child, 'exit');
  while (!readLockFile(installation)?.ready) {
    if (!stillExists(cluster)) child.kill('SIGQUIT');
    if (await Promise.race([exited, delay(10)])) throw installation.failure('Postgres did not start');
  }
  return running(installation, child.pid as number, port, exited);
}
