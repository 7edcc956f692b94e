import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { MessageChannel, MessagePort, parentPort, type Worker } from 'node:worker_threads';
import { log } from '@/adapters/log';
import { startThread } from '@/adapters/threads';
import { messageOf } from '@/core/errors';
import type { RoleName } from '@/core/system/roles';
import { type Outcome, outcomeOf, unwrap } from './outcome';
import { setUpRole } from './set-up-role';
import { includeThread, type Snapshot, takeSnapshot } from './start-metrics';

const RESTART_DELAY_MS = 1000;
const SNAPSHOT_WITHIN_MS = 3000;

/** The gateway or the worker. */
export interface Role {
  port?: number;
  close(): Promise<unknown>;
}

/** The thread's side: tells how its start went, sends its metrics to any port that it is given, and closes when asked. */
export async function runRole(name: RoleName, start: () => Promise<Role>): Promise<void> {
  async function open(): Promise<number | undefined> {
    setUpRole(name);
    const role = await start();
    parentPort?.on('message', async (message: MessagePort | 'close') => {
      if (message instanceof MessagePort) message.postMessage(await takeSnapshot());
      else await role.close().finally(() => process.exit());
    });
    return role.port;
  }
  const started = await outcomeOf(open());
  parentPort?.postMessage(started);
  if ('code' in started) process.exit();
}

async function launch(name: string, workerData: object): Promise<{ thread: Worker; port?: number }> {
  const thread = startThread(`cli/serving/${name}.thread`, { workerData });
  const [started] = (await once(thread, 'message')) as [Outcome<number | undefined>];
  const port = unwrap(started);
  thread.on('error', (error) => log.error(`The ${name} failed and is starting again.`, { stack: error.stack }));
  return { thread, port };
}

async function snapshotOf(thread: Worker): Promise<Snapshot> {
  const { port1, port2 } = new MessageChannel();
  thread.postMessage(port2, [port2]);
  const signal = AbortSignal.timeout(SNAPSHOT_WITHIN_MS);
  const [snapshot] = await once(port1, 'message', { signal }).finally(() => port1.close());
  return snapshot;
}

/** Runs a role in a thread of its own, so that the other never delays it, and starts it again if it crashes. */
export async function startRoleThread(name: 'gateway' | 'worker', options: object = {}): Promise<Role> {
  const first = await launch(name, options);
  let { thread } = first;
  let closing = false;

  async function keepRunning(): Promise<void> {
    await new Promise((resolve) => thread.once('exit', resolve));
    while (!closing) {
      try {
        ({ thread } = await launch(name, { ...options, port: first.port }));
        if (closing) thread.postMessage('close');
        await new Promise((resolve) => thread.once('exit', resolve));
      } catch (error) {
        log.error(`The ${name} could not start again: ${messageOf(error)}`);
      }
      if (!closing) await delay(RESTART_DELAY_MS);
    }
  }
  const ended = keepRunning();
  includeThread(() => snapshotOf(thread));

  return {
    port: first.port,
    close() {
      closing = true;
      thread.postMessage('close');
      return ended;
    },
  };
}
