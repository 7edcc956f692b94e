import { type ChildProcess, spawn } from 'node:child_process';
import { connect, type Socket } from 'node:net';
import { parse } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { nodeCommand } from '@/adapters/node-command';
import { SkillgaugeError } from '@/core/errors';
import {
  type Cluster,
  connectionUrl,
  ensureCluster,
  stillExists,
  type WatchdogAnswer,
  watchdogAddress,
} from './cluster';

const MAX_SPAWNS = 5;

/** Resolves with the watchdog's answer, or with null if there is no watchdog or it is on its way out. */
function ask(socket: Socket): Promise<WatchdogAnswer | null> {
  return new Promise((resolve) => {
    let received = '';
    socket.setEncoding('utf8').on('data', (text: string) => {
      received += text;
      if (received.includes('\n')) resolve(JSON.parse(received.slice(0, received.indexOf('\n'))));
    });
    socket.on('error', () => resolve(null)).on('close', () => resolve(null));
  });
}

function spawnWatchdog(cluster: Cluster): ChildProcess {
  const { args, env } = nodeCommand('adapters/postgres/watchdog.process');
  // Detached, so that Ctrl-C on one command does not take the database from the others. It needs no provider key.
  const child = spawn(process.execPath, [...args, cluster.folder], {
    cwd: parse(cluster.folder).root,
    env: { ...env, NODE_ENV: 'production', SystemRoot: process.env.SystemRoot },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  child.on('error', () => child.kill()).unref();
  return child;
}

function cannotStart(reason: string): SkillgaugeError {
  const advice = 'To use a Postgres server of your own instead, set DATABASE_URL.';
  return new SkillgaugeError('unavailable', `The embedded database could not start. ${reason}\n${advice}`);
}

/** Connects to the cluster's watchdog, starting one if need be, and waits until Postgres is ready. */
async function reachWatchdog(cluster: Cluster): Promise<{ socket: Socket; port: number }> {
  let spawned: ChildProcess | undefined;
  for (let spawns = 0; ; await delay(15)) {
    const socket = connect(watchdogAddress(cluster));
    const answer = await ask(socket);
    if (answer && 'port' in answer) return { socket, port: answer.port };
    socket.destroy();
    if (answer) throw cannotStart(answer.error);
    if (spawned?.exitCode === null && spawned.signalCode === null) continue;
    if (spawns++ === MAX_SPAWNS) throw cannotStart('Its watchdog process keeps ending.');
    spawned = spawnWatchdog(cluster);
  }
}

/** Keeps the embedded Postgres running until it is released or this process ends, however it ends. */
export interface PostgresLease {
  url: string;
  /** Resolves, with the reason, if the server is gone for good. */
  lost: Promise<SkillgaugeError>;
  /** With `stopNow`, a server that nobody else uses has stopped when this resolves; otherwise it lingers briefly. */
  release(options?: { stopNow?: boolean }): Promise<void>;
}

const STOP_WAIT_MS = 15_000;

export async function leasePostgres(dataFolder: string): Promise<PostgresLease> {
  const cluster = ensureCluster(dataFolder);
  const first = await reachWatchdog(cluster);
  let socket: Socket = first.socket;
  let released = false;

  const hungUp = (): Promise<unknown> =>
    socket.closed ? Promise.resolve() : new Promise((resolve) => socket.once('close', resolve));

  /** Replaces a watchdog that was killed, or that gave up while the disk was full. */
  async function hold(onLost: (reason: SkillgaugeError) => void): Promise<void> {
    while (!released) {
      socket.unref();
      await hungUp();
      if (released) return;
      if (!stillExists(cluster)) {
        return onLost(new SkillgaugeError('unavailable', `The data folder ${dataFolder} was deleted while in use.`));
      }
      const next = await reachWatchdog(cluster).catch(() => delay(2000, null, { ref: false }));
      socket = next?.socket ?? socket;
      if (next && next.port !== first.port) {
        onLost(new SkillgaugeError('unavailable', "Another program took the database's port. Start Skillgauge again."));
      }
    }
    socket.destroy();
  }

  return {
    url: connectionUrl(cluster, first.port),
    lost: new Promise((resolve) => void hold(resolve)),
    async release({ stopNow = false } = {}) {
      released = true;
      if (stopNow && !socket.closed) {
        socket.ref().write('stop\n');
        await Promise.race([hungUp(), delay(STOP_WAIT_MS, null, { ref: false })]);
      }
      socket.destroy();
    },
  };
}
