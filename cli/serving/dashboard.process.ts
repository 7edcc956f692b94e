import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { RequestListener } from 'node:http';
import { keepLastGoodSettings } from '@/adapters/files/workspace';
import { logFault } from '@/adapters/log';
import { setMetricSink } from '@/adapters/metrics/measure';
import { packagePath } from '@/adapters/package-files';
import { startThread } from '@/adapters/threads';
import { SkillgaugeError } from '@/core/errors';
import { startServerDatabase, stopDatabase } from '@/services/database';
import { connect, type DashboardCalls, type ParentCalls, type Variables } from './dashboard-calls';
import { localUrl } from './listen';
import { observeRequests } from './observe-requests';
import { outcomeOf } from './outcome';
import { startLogging } from './start-logging';
import { startWebServer, type WebServer } from './web-server';

/** Loads the built Next.js app, which answers pages and API routes alike. */
async function loadDashboard(hostname: string, port: number): Promise<RequestListener> {
  if (!existsSync(packagePath('.next', 'BUILD_ID'))) {
    throw new SkillgaugeError('unavailable', `The dashboard is not built. Run "npm run build" in ${packagePath()}.`);
  }
  const { config } = JSON.parse(readFileSync(packagePath('.next', 'required-server-files.json'), 'utf8'));
  Object.assign(process.env, {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    // Keeps Next from reading .env files, which the other commands would not see.
    __NEXT_PROCESSED_ENV: 'true',
    // Next fetches the page that an action redirects to, and must ask nobody but this server for it.
    __NEXT_PRIVATE_ORIGIN: localUrl(hostname, port),
    // As in Next's own standalone server. It saves compiling next.config.ts at each start.
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  const { default: next } = await import('next');
  const app = next({ dev: false, dir: packagePath(), hostname, port });
  // Next has no setting to keep its start-up line off stdout, where it would break --json.
  const { log } = console;
  console.log = () => {};
  try {
    await app.prepare();
  } finally {
    console.log = log;
  }
  return app.getRequestHandler();
}

let web: WebServer | undefined;
let loading: Promise<RequestListener> | undefined;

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
