import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { graceMs } from '@/adapters/env';
import { log } from '@/adapters/log';
import { exposeMetrics, type MetricSink, measure } from '@/adapters/metrics/measure';
import { nodeCommand } from '@/adapters/node-command';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { connect, type DashboardCalls, type ParentCalls, type Variables } from './dashboard-calls';
import { unwrap } from './outcome';
import { noteDashboardUsage, type Usage } from './start-metrics';

const RESTART_DELAY_MS = 1000;
const CHECK_EVERY_MS = 2000;
const MOST_SILENCE_MS = 30_000;
const CLEAN_UP_MS = 2000;

export interface Dashboard {
  port: number;
  /** Once the database is up. Resolves when the pages are ready to be served. */
  prepare(): Promise<void>;
  /** Requests wait until this is called, so that the first answer means that everything is up. */
  answer(env: Variables): void;
  close(): Promise<unknown>;
}

interface Launched extends Omit<Dashboard, 'port'> {
  listen(host: string, port: number): Promise<number>;
  /** Resolves with the cause. */
  ended: Promise<string>;
}

/** How long a process's main thread has had to wait for a CPU so far. Only Linux tells. */
function waitedMs(pid: number | undefined): number {
  try {
    return Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[1]) / 1e6 || 0;
  } catch {
    return 0;
  }
}

function launch(): Launched {
  const { args, env } = nodeCommand('cli/serving/dashboard.process');
  const child = spawn(process.execPath, [...process.execArgv, ...args], {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'inherit', 'inherit', 'ipc'],
    windowsHide: true,
  });
  const record = measure as MetricSink['record'];
  const calls = connect<DashboardCalls, ParentCalls>(child, { record, expose: exposeMetrics });
  let [silentMs, waited] = [0, 0];
  // Time without an answer is added up check by check, so that neither sleep nor waiting for a CPU counts as a hang.
  function check(): void {
    const before = waited;
    waited = waitedMs(child.pid);
    silentMs += Math.max(CHECK_EVERY_MS - Math.max(waited - before, 0), 0);
    if (silentMs > MOST_SILENCE_MS) child.kill('SIGKILL');
    const answered = (usage: Usage): void => {
      silentMs = 0;
      noteDashboardUsage(usage);
    };
    calls.usage().then(answered, () => {});
  }
  let checking: NodeJS.Timeout | undefined;
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.once('exit', (code, signal) => {
      const silence = `no answer for ${MOST_SILENCE_MS / 1000} s`;
      resolve(silentMs > MOST_SILENCE_MS ? silence : (signal ?? `exit code ${code}`));
    });
  }).then((cause) => {
    clearInterval(checking);
    calls.$close(new SkillgaugeError('unavailable', `The dashboard stopped (${cause}).`));
    return cause;
  });

  let isAnswering = false;
  return {
    ended,
    listen: async (host, port) => unwrap(await calls.listen(host, port)),
    prepare: async () => unwrap(await calls.prepare({ ...process.env })),
    answer(env) {
      if (calls.$closed) return;
      isAnswering = true;
      void calls.answer.asEvent(env);
      check();
      checking = setInterval(check, CHECK_EVERY_MS);
    },
    close() {
      if (!calls.$closed) void calls.close.asEvent();
      const timer = setTimeout(() => child.kill('SIGKILL'), isAnswering ? graceMs() + CLEAN_UP_MS : 0);
      return ended.finally(() => clearTimeout(timer));
    },
  };
}

/**
 * Runs the dashboard as a child process, and starts it again if it crashes or stops answering. A thread would not do:
 * one that runs out of memory in a single large allocation takes its whole process with it.
 */
export async function startDashboard(host: string, wantedPort: number): Promise<Dashboard> {
  let current = launch();
  let closing = false;
  const port = await current.listen(host, wantedPort).catch(async (error: unknown) => {
    await current.close();
    throw error;
  });

  async function keepRunning(env: Variables): Promise<void> {
    current.answer(env);
    for (let cause = await current.ended; !closing; cause = await current.ended) {
      log.error(`The dashboard stopped (${cause}) and is starting again.`);
      current = launch();
      try {
        await current.listen(host, port);
        await current.prepare();
        current.answer(env);
      } catch (error) {
        if (!closing) log.error(`The dashboard could not start again: ${messageOf(error)}`);
        await Promise.all([current.close(), delay(RESTART_DELAY_MS)]);
      }
    }
  }

  return {
    port,
    prepare: () => current.prepare(),
    answer: (env) => void keepRunning(env),
    close() {
      closing = true;
      return current.close();
    },
  };
}
