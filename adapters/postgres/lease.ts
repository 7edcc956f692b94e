import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { SkillgaugeError } from '@/core/errors';
import { connectionUrl, ensureCluster, stillExists } from './cluster';
import { reachWatchdog } from './reach-watchdog';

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
