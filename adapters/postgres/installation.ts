import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, mkdirSync, openSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Account, handOver, isRoot } from './account';
import type { Cluster } from './cluster';
import { findPrograms } from './programs';

const LOG_BYTES = 5 * 1024 * 1024;

/** The Postgres programs, set up to work on one cluster. */
export interface Installation {
  /** The only folder that the server's account owns. */
  folder: string;
  /** The same folder, by a path that this account can follow. */
  folderForServer: string;
  account: Account | undefined;
  run(program: 'initdb' | 'postgres' | 'pg_ctl', args: string[]): ChildProcess;
  /** An error that ends with the last lines of the log. */
  failure(what: string): Error;
}

export function prepareInstallation(cluster: Cluster): Installation {
  const folder = join(cluster.folder, 'server');
  if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
  const account = isRoot() ? handOver(folder) : undefined;
  const programs = findPrograms(cluster);
  const logFile = join(cluster.folder, 'postgres.log');
  if (existsSync(logFile) && statSync(logFile).size > LOG_BYTES) renameSync(logFile, `${logFile}.old`);
  const log = openSync(logFile, 'a', 0o600);
  const handed = account ? [openSync(folder, 'r')] : [];

  return {
    folder,
    // The folders above are root's alone and stay so: the server is handed its own as an open descriptor.
    folderForServer: account ? '/proc/self/fd/3' : folder,
    account,
    run: (program, args) =>
      spawn(join(programs, program), args, {
        ...account,
        cwd: programs,
        env: { NODE_ENV: 'production', LC_ALL: 'C', TZ: 'UTC', SystemRoot: process.env.SystemRoot },
        stdio: ['ignore', log, log, ...handed],
        windowsHide: true,
      }),
    failure(what) {
      const lastLines = readFileSync(logFile, 'utf8').trimEnd().split('\n').slice(-6).join('\n');
      return new Error(`${what}. The end of ${logFile}:\n${lastLines}`);
    },
  };
}
