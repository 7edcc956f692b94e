import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isRoot } from './account';
import type { Cluster } from './cluster';
import { findPrograms } from './programs';

const LOG_BYTES = 5 * 1024 * 1024;

/** The Postgres programs, set up to work on one cluster. */
export interface Installation {
  /** The only folder that the server's account owns. */
  folder: string;
  /** Starts a program. If we are root, it runs as the owner of `folder`, which defaults to the installation's. */
  run(program: 'initdb' | 'postgres' | 'pg_ctl', args: string[], folder?: string): ChildProcess;
  /** An error that ends with the last lines of the log. */
  failure(what: string): Error;
}

/**
 * The path by which a Postgres program reaches its folder. Under root, its account cannot enter the parent folders, so
 * `run` passes the folder as file descriptor 3.
 */
export function pathForProgram(folder: string): string {
  return isRoot() ? '/proc/self/fd/3' : folder;
}

export function prepareInstallation(cluster: Cluster): Installation {
  const folder = join(cluster.folder, 'server');
  if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
  const programs = findPrograms(cluster);
  const logFile = join(cluster.folder, 'postgres.log');
  if (existsSync(logFile) && statSync(logFile).size > LOG_BYTES) renameSync(logFile, `${logFile}.old`);
  const log = openSync(logFile, 'a', 0o600);

  return {
    folder,
    run(program, args, own = folder) {
      const { uid, gid } = statSync(own);
      const handed = isRoot() ? [openSync(own, 'r')] : [];
      const child = spawn(join(programs, program), args, {
        ...(isRoot() && { uid, gid }),
        cwd: programs,
        env: { NODE_ENV: 'production', LC_ALL: 'C', TZ: 'UTC', SystemRoot: process.env.SystemRoot },
        stdio: ['ignore', log, log, ...handed],
        windowsHide: true,
      });
      for (const descriptor of handed) closeSync(descriptor);
      return child;
    },
    failure(what) {
      const lastLines = readFileSync(logFile, 'utf8').trimEnd().split('\n').slice(-6).join('\n');
      return new Error(`${what}. The end of ${logFile}:\n${lastLines}`);
    },
  };
}
