import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { parentPort, type Worker } from 'node:worker_threads';
import { startThread } from '@/adapters/threads';
import { note } from '@/cli/output';
import { type ErrorCode, isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';

const RESTART_DELAY_MS = 1000;

/** The gateway or the worker. */
export interface Role {
  port?: number;
  close(): Promise<unknown>;
}

type Started = { port?: number } | { code: ErrorCode; message: string };

/** The thread's side: tells how its start went, and closes the role when asked. */
export async function runRole(start: () => Promise<Role>): Promise<void> {
  const tell = (started: Started): void => parentPort?.postMessage(started);
  try {
    const role = await start();
    parentPort?.once('message', () => role.close().finally(() => process.exit()));
    tell({ port: role.port });
  } catch (error) {
    tell({ code: isSkillgaugeError(error) ? error.code : 'unavailable', message: messageOf(error) });
    process.exit();
  }
}

async function launch(name: string, workerData: object): Promise<{ thread: Worker; port?: number }> {
  const thread = startThread(`cli/serving/${name}.thread`, { workerData });
  const [started] = (await once(thread, 'message')) as [Started];
  if ('code' in started) throw new SkillgaugeError(started.code, started.message);
  thread.on('error', (error) => note(`The ${name} failed and is starting again: ${error.stack}`));
  return { thread, port: started.port };
}

/** Runs a role in a thread of its own, so that a heavy page never delays it, and starts it again if it crashes. */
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
        note(`The ${name} could not start again: ${messageOf(error)}`);
      }
      if (!closing) await delay(RESTART_DELAY_MS);
    }
  }
  const ended = keepRunning();

  return {
    port: first.port,
    close() {
      closing = true;
      thread.postMessage('close');
      return ended;
    },
  };
}
