import { writeFile } from 'node:fs/promises';
import type { RequestListener } from 'node:http';
import { keepLastGoodSettings } from '@/adapters/files/workspace';
import { logFault } from '@/adapters/log';
import { setMetricSink } from '@/adapters/metrics/measure';
import { startThread } from '@/adapters/threads';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { startServerDatabase, stopDatabase } from '@/services/database';
import { loadDashboard } from './dashboard';
import { connect, type DashboardCalls, type Outcome, type ParentCalls, type Variables } from './dashboard-calls';
import { observeRequests } from './observe-requests';
import { startLogging } from './start-logging';
import { startWebServer, type WebServer } from './web-server';

let web: WebServer | undefined;
let loading: Promise<RequestListener> | undefined;

function outcomeOf<Value>(work: Promise<Value>): Promise<Outcome<Value>> {
  return work.then(
    (value) => ({ value }),
    (error: unknown) => ({ code: isSkillgaugeError(error) ? error.code : 'unavailable', message: messageOf(error) }),
  );
}

async function listen(host: string, port: number): Promise<number> {
  const server = await startWebServer(host, port);
  web = server;
  // Loading takes the thread for a while, so the answer goes first.
  loading = new Promise(setImmediate).then(() => loadDashboard(host, server.port));
  loading.catch(() => {});
  return server.port;
}

async function prepare(env: Variables): Promise<void> {
  Object.assign(process.env, env, { NODE_ENV: 'production' });
  await Promise.all([startServerDatabase(), loading]);
}

const parent = connect<ParentCalls, DashboardCalls>(process, {
  listen: (host, port) => outcomeOf(listen(host, port)),
  prepare: (env) => outcomeOf(prepare(env)),
  answer(env) {
    Object.assign(process.env, env);
    void loading?.then((dashboard) => web?.answerWith(observeRequests(dashboard)));
  },
  usage: () => ({ memory: process.memoryUsage(), cpu: process.cpuUsage() }),
  async close() {
    await web?.close().catch(logFault);
    await stopDatabase().finally(() => process.exit());
  },
});

startThread('cli/serving/follow-parent.thread').unref();
startLogging('web');
keepLastGoodSettings();
setMetricSink({ record: (...measured) => void parent.record.asEvent(...measured), expose: () => parent.expose() });
// A terminal or a service manager signals every process at once, and the parent knows the order in which to stop.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
// One request's stray error must not take the dashboard from everyone else.
process.on('uncaughtException', (error) => logFault(error));
// Where the whole machine or container runs out of memory, Linux then picks this process and not the gateway's.
if (process.platform === 'linux') await writeFile('/proc/self/oom_score_adj', '500').catch(() => {});
