import { type ChildProcess, spawn } from 'node:child_process';
import { connect, type Socket } from 'node:net';
import { parse } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { nodeCommand } from '@/adapters/node-command';
import { SkillgaugeError } from '@/core/errors';
import { type Cluster, type WatchdogAnswer, watchdogAddress } from './cluster';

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
export async function reachWatchdog(cluster: Cluster): Promise<{ socket: Socket; port: number }> {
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
