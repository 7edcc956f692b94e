import type { Command } from 'commander';
import { graceMs } from '@/adapters/env';
import { log, logFault } from '@/adapters/log';
import { exposeMetrics } from '@/adapters/metrics/measure';
import { interruptSignal, untilInterrupted } from '@/cli/interrupt';
import { addExamples, portNumber } from '@/cli/options';
import { report } from '@/cli/output';
import { serverAccess } from '@/cli/server-access';
import { checkPort, localUrl } from '@/cli/serving/listen';
import { setUpRole } from '@/cli/serving/set-up-role';
import { observeGateway } from '@/cli/serving/start-metrics';
import { addStatusOptions, type StatusOptions, startStatusServer } from '@/cli/serving/status-server';
import { DEFAULT_GATEWAY_PORT, DEFAULT_HOST } from '@/core/ports';
import type { RoleHealth } from '@/core/system/health';
import { type Gateway, startGateway } from '@/gateway/start-gateway';

/** Longer than for the other roles, since a model's reply can be slow. */
const GRACE_SECONDS = 30;

interface Options extends StatusOptions {
  host: string;
  port?: number;
  proxyPort: number;
  server?: string;
}

function healthOf(gateway: Gateway): RoleHealth {
  const { state, waiting, oldest_seconds, not_captured } = gateway.status();
  const facts = { spool: state, waiting, oldest_seconds, not_captured };
  return { status: state === 'ok' ? 'ok' : 'degraded', ...facts };
}

async function proxy({ host, port, proxyPort, server, ...status }: Options): Promise<void> {
  setUpRole('proxy');
  interruptSignal();
  const access = server === undefined ? undefined : serverAccess(server);
  await checkPort(host, port ?? proxyPort, '--proxy-port');
  const gateway = await startGateway({
    host,
    port: port ?? proxyPort,
    server: access,
    graceMs: graceMs(GRACE_SECONDS),
  }).then(observeGateway);
  const status_url = await startStatusServer(status, { health: async () => healthOf(gateway), metrics: exposeMetrics });
  const url = localUrl(host, gateway.port);
  report({ gateway_url: url, status_url }, () =>
    [
      `Gateway  ${url}${server ? `, sending captures to ${new URL(server).origin}` : ''}`,
      `  OPENAI_BASE_URL=${url}/v1`,
      `  ANTHROPIC_BASE_URL=${url}/anthropic`,
      `  GOOGLE_GEMINI_BASE_URL=${url}/gemini`,
      ...(status_url ? [`Status   ${status_url}`] : []),
    ].join('\n'),
  );
  log.info('Started.', { port: gateway.port });
  // One call's stray error must not cut off all the others.
  process.removeAllListeners('uncaughtException').on('uncaughtException', (error) => logFault(error));
  await untilInterrupted();
  log.info('Letting calls end and storing their captures. A second Ctrl-C stops at once.');
  await gateway.close();
}

export function define(command: Command): void {
  addStatusOptions(command)
    .option('--proxy-port <number>', 'the port to listen on', portNumber, DEFAULT_GATEWAY_PORT)
    .option('--port <number>', 'the same as --proxy-port', portNumber)
    .option('--host <address>', 'the address to listen on; beyond loopback, calls need x-skillgauge-key', DEFAULT_HOST)
    .option('--server <url>', "send captures to a team's server, with the key in SKILLGAUGE_KEY, and use no database")
    .action(proxy);
  addExamples(command, ['proxy', 'proxy --server https://skillgauge.example.com']);
}
