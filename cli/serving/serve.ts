import type { Command } from 'commander';
import pc from 'picocolors';
import {
  databaseUrl,
  dataFolder,
  isSampleData,
  oidcSettings,
  passwordsAreOn,
  publicUrl,
  trustedProxies,
  workspaceRoot,
} from '@/adapters/env';
import { checkTeamPaths, loadSettings } from '@/adapters/files/workspace';
import { log, logFault } from '@/adapters/log';
import { portNumber } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import { DEFAULT_GATEWAY_PORT, DEFAULT_HOST, DEFAULT_WEB_PORT } from '@/core/ports';
import { holdSignInLink, isSharedServer } from '@/services/access/sign-in-links';
import { recordDashboardUrl } from '@/services/dashboard-address';
import { startServerDatabase } from '@/services/database';
import { watchWorkspace } from '@/services/skills/watch-workspace';
import { getHealth } from '@/services/system/health';
import { readMetrics } from '@/services/system/read-metrics';
import { checkPort, localUrl } from './listen';
import { startRoleThread } from './role-thread';
import { type OnShutdown, runUntilInterrupted } from './run-until-interrupted';
import { setUpRole } from './set-up-role';
import { startDashboard } from './start-dashboard';
import { addStatusOptions, type StatusOptions, startStatusServer } from './status-server';

interface Addresses {
  sign_in_url: string;
  url: string;
  gateway_url: string | null;
  status_url?: string;
}

function banner({ sign_in_url, url, gateway_url, status_url }: Addresses): string {
  const rows: [string, string | null][] = [
    ['Sign in', pc.bold(pc.cyan(sign_in_url))],
    ['Dashboard', url],
    ['Gateway', gateway_url],
    ['Status', status_url ?? null],
    ['Workspace', safeText(workspaceRoot())],
    ['Data', safeText(databaseUrl() ? 'the database in DATABASE_URL' : dataFolder())],
  ];
  return [
    '',
    pc.bold(isSampleData() ? 'The Skillgauge demo is running, on sample data.' : 'Skillgauge is running.'),
    '',
    ...rows.flatMap(([label, value]) => (value === null ? [] : `  ${pc.dim(label.padEnd(10))} ${value}`)),
    '',
    ...(isSharedServer() ? ['The sign-in link works once, within an hour. "skillgauge sign-in" prints another.'] : []),
    pc.dim('Press Ctrl-C to stop.'),
  ].join('\n');
}

/** For storing what is in the spool, once the calls have ended. */
const LAST_STORE_MS = 20_000;

export interface ServeOptions extends StatusOptions {
  host: string;
  port: number;
  /** Without it the dashboard runs alone, with no gateway and no worker. */
  proxyPort?: number;
  /** Runs once the ports are known to be free and the database is up, before anything is served. */
  prepare?: () => Promise<void>;
  /** Runs once the dashboard answers at `url`. */
  afterStart?: (url: string) => Promise<void>;
}

/** Resolves with the gateway's address. */
async function startGatewayAndWorker(host: string, port: number, onShutdown: OnShutdown): Promise<string> {
  const gateway = startRoleThread('gateway', { host, port });
  const worker = startRoleThread('worker');
  onShutdown(async () => (await gateway).close(), LAST_STORE_MS);
  onShutdown(async () => (await worker).close());
  const [started] = await Promise.all([gateway, worker]);
  return localUrl(host, started.port ?? port);
}

async function start(
  { host, port, proxyPort, prepare, afterStart, ...status }: ServeOptions,
  onShutdown: OnShutdown,
): Promise<void> {
  setUpRole('web');
  // What the user may have to fix comes first, while there is nothing to undo.
  loadSettings();
  try {
    checkTeamPaths();
  } catch (error) {
    // Files with no owner are closed meanwhile, so this is no reason to keep the gateway down.
    log.warn(messageOf(error));
  }
  trustedProxies();
  oidcSettings();
  passwordsAreOn();
  const givenUrl = publicUrl();
  if (port) await checkPort(host, port, '--port');
  if (proxyPort) await checkPort(host, proxyPort, '--proxy-port');
  const status_url = await startStatusServer(status, { health: getHealth, metrics: () => readMetrics(LOCAL_ACTOR) });

  // The pages load while the database starts.
  const dashboard = startDashboard(host, port);
  onShutdown(async () => (await dashboard).close());
  const [web] = await Promise.all([dashboard, startServerDatabase()]);
  await prepare?.();
  const [gateway_url] = await Promise.all([
    proxyPort === undefined ? null : startGatewayAndWorker(host, proxyPort, onShutdown),
    web.prepare(),
  ]);

  const url = givenUrl ?? localUrl(host, web.port);
  await recordDashboardUrl(url);
  process.env.SKILLGAUGE_LISTENING_HOST = host;
  const link = await holdSignInLink(LOCAL_ACTOR, url);
  onShutdown(link.revoke);
  const addresses: Addresses = { sign_in_url: link.url, url, gateway_url, status_url };
  report(addresses, banner);
  log.info('Started.', { port: web.port });
  web.answer({
    SKILLGAUGE_LISTENING_HOST: host,
    ...(gateway_url && {
      SKILLGAUGE_OWN_WORKER: '1',
      SKILLGAUGE_GATEWAY_URL: process.env.SKILLGAUGE_GATEWAY_URL || gateway_url,
    }),
  });
  // Here and not in a job: a worker on another machine may have another state of the same files.
  onShutdown(watchWorkspace(LOCAL_ACTOR, logFault));
  afterStart?.(url).catch(logFault);
}

/** The gateway and the worker run in threads of this process, and the dashboard in a child, where no page can reach them. */
export function serveUntilInterrupted(options: ServeOptions): Promise<void> {
  return runUntilInterrupted((onShutdown) => start(options, onShutdown));
}

export function addWebOptions(command: Command): Command {
  return addStatusOptions(command)
    .option('--port <port>', 'port of the dashboard and the API; 0 takes any free one', portNumber, DEFAULT_WEB_PORT)
    .option('--host <host>', 'address to listen on', DEFAULT_HOST);
}

export function addServeOptions(command: Command): Command {
  return addWebOptions(command).option('--proxy-port <port>', 'port of the gateway', portNumber, DEFAULT_GATEWAY_PORT);
}
