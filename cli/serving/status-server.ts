import { createServer, type ServerResponse } from 'node:http';
import type { Command } from 'commander';
import { METRICS_CONTENT_TYPE } from '@/adapters/metrics/measure';
import { portNumber } from '@/cli/options';
import { isLocalUrl, isLoopback } from '@/core/loopback';
import { DEFAULT_HOST } from '@/core/ports';
import type { RoleHealth } from '@/core/system/health';
import { withinTime } from '@/core/within-time';
import { sendError } from './api-errors';
import { listen, localUrl } from './listen';

const ANSWER_WITHIN_MS = 8000;

export interface StatusOptions {
  statusPort?: number;
  statusHost: string;
}

export interface StatusSource {
  health(): Promise<RoleHealth>;
  metrics(): Promise<string>;
}

export function addStatusOptions(command: Command): Command {
  return command
    .option('--status-port <port>', 'also serve /health and /metrics on this port, with no key', portNumber)
    .option('--status-host <host>', 'address that --status-port listens on', DEFAULT_HOST);
}

async function answer(path: string, source: StatusSource, response: ServerResponse): Promise<unknown> {
  if (path === '/metrics') {
    const text = await source.metrics();
    return response.writeHead(200, { 'content-type': METRICS_CONTENT_TYPE }).end(text);
  }
  if (path !== '/health') return sendError(response, 'not_found', 'This port serves /health and /metrics.');
  const health = await withinTime(source.health(), ANSWER_WITHIN_MS, 'The database');
  const status = health.status === 'ok' ? 200 : 503;
  return response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(health));
}

/** Resolves with its address, if it was asked for. It lasts as long as the process, so that a drain can be watched. */
export async function startStatusServer(options: StatusOptions, source: StatusSource): Promise<string | undefined> {
  const { statusPort, statusHost } = options;
  if (statusPort === undefined) return undefined;
  const server = createServer(({ url = '', headers }, response) => {
    if (isLoopback(statusHost) && !isLocalUrl(`http://${headers.host}`)) {
      return sendError(response, 'forbidden', 'Call this port as 127.0.0.1 or localhost.');
    }
    answer(url.split('?')[0] ?? '', source, response).catch(() =>
      sendError(response, 'unavailable', 'The database cannot be reached.'),
    );
  });
  return localUrl(statusHost, await listen(server, statusHost, statusPort, '--status-port'));
}
