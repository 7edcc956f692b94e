import { createHash, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SkillgaugeError, systemCode } from '@/core/errors';

/** The embedded database of one data folder. */
export interface Cluster {
  /** Readable by its owner only. */
  folder: string;
  password: string;
  /** Changes when the folder is copied, or deleted and made again. */
  id: string;
}

export const DATABASE_USER = 'skillgauge';

/** Reads the cluster that is in `folder`; throws if there is none. */
export function readCluster(folder: string): Cluster {
  const real = realpathSync(folder);
  const password = readFileSync(join(real, 'password'), 'utf8');
  const id = createHash('sha256').update(`${real}\n${password}`).digest('hex').slice(0, 24);
  return { folder: real, password, id: `skillgauge-${id}` };
}

export function ensureCluster(dataFolder: string): Cluster {
  const folder = join(dataFolder, 'postgres');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!existsSync(join(folder, 'password'))) createPassword(folder);
    return readCluster(folder);
  } catch (error) {
    const advice = 'Set SKILLGAUGE_HOME to a folder that you can write to.';
    throw new SkillgaugeError(
      'unavailable',
      `Cannot use the data folder ${dataFolder} (${messageOf(error)}). ${advice}`,
    );
  }
}

/** Linking is atomic and fails if the file exists, so commands that start together agree on one password. */
function createPassword(folder: string): void {
  const draft = join(folder, `password.${randomBytes(6).toString('hex')}`);
  writeFileSync(draft, randomBytes(24).toString('hex'), { mode: 0o600, flush: true });
  try {
    linkSync(draft, join(folder, 'password'));
  } catch (error) {
    if (!existsSync(join(folder, 'password'))) throw error;
  } finally {
    rmSync(draft);
  }
}

export function stillExists(cluster: Cluster): boolean {
  try {
    return readCluster(cluster.folder).id === cluster.id;
  } catch (error) {
    // Running out of file handles, say, is no reason to stop a database.
    return systemCode(error) !== 'ENOENT';
  }
}

/** Requires SCRAM, which never sends the password, since another program could take the port while Postgres is down. */
export function connectionUrl(cluster: Cluster, port: number): string {
  return `postgres://${DATABASE_USER}:${cluster.password}@127.0.0.1:${port}/postgres?sslmode=disable&require_auth=scram-sha-256`;
}

const SOCKET_NAME_BYTES = 108;

/**
 * The socket of the watchdog, the process that runs the embedded Postgres. Only one process can listen on it, which
 * makes it a lock, and each open connection keeps Postgres running. The kernel frees both when a process is killed.
 */
export function watchdogAddress(cluster: Cluster): string {
  // Node 20 pads such a name to the full length and later versions do not, so they would miss each other's watchdog.
  if (process.platform === 'linux') return `\0${cluster.id}`.padEnd(SOCKET_NAME_BYTES, '\0');
  return process.platform === 'win32' ? `\\\\.\\pipe\\${cluster.id}` : `/tmp/${cluster.id}.sock`;
}

/** The line of JSON that the watchdog sends to each process that connects. */
export type WatchdogAnswer = { port: number } | { error: string };
