import type { Command } from 'commander';
import { interruptSignal, untilInterrupted } from '@/cli/interrupt';
import { addExamples, portNumber } from '@/cli/options';
import { note, report } from '@/cli/output';
import { serverAccess } from '@/cli/server-access';
import { checkPort, localUrl } from '@/cli/serving/listen';
import { DEFAULT_GATEWAY_PORT, DEFAULT_HOST } from '@/core/settings/ports';
import { startGateway } from '@/gateway/start-gateway';

const GRACE_MS = 30_000;

interface Options {
  host: string;
  port?: number;
  proxyPort: number;
  server?: string;
}

async function proxy({ host, port, proxyPort, server }: Options): Promise<void> {
  interruptSignal();
  const access = server === undefined ? undefined : serverAccess(server);
  await checkPort(host, port ?? proxyPort, '--proxy-port');
  const gateway = await startGateway({
    host,
    port: port ?? proxyPort,
    server: access,
    report: note,
    graceMs: GRACE_MS,
  });
  const url = localUrl(host, gateway.port);
  report({ gateway_url: url }, () =>
    [
      `Gateway  ${url}${server ? `, sending captures to ${new URL(server).origin}` : ''}`,
      `  OPENAI_BASE_URL=${url}/v1`,
      `  ANTHROPIC_BASE_URL=${url}/anthropic`,
      `  GOOGLE_GEMINI_BASE_URL=${url}/gemini`,
    ].join('\n'),
  );
  await untilInterrupted();
  note('Letting calls end and storing their captures. Press Ctrl-C again to stop at once.');
  await gateway.close();
}

export function define(command: Command): void {
  command
    .option('--proxy-port <number>', 'the port to listen on', portNumber, DEFAULT_GATEWAY_PORT)
    .option('--port <number>', 'the same as --proxy-port', portNumber)
    .option('--host <address>', 'the address to listen on; beyond loopback, calls need x-skillgauge-key', DEFAULT_HOST)
    .option('--server <url>', "send captures to a team's server, with the key in SKILLGAUGE_KEY, and use no database")
    .action(proxy);
  addExamples(command, ['proxy', 'proxy --server https://skillgauge.example.com']);
}
