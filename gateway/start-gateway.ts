import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { graceMs as defaultGraceMs } from '@/adapters/env';
import { noteGatewayPort } from '@/adapters/files/gateway-ports';
import { keepLastGoodSettings, loadSettings } from '@/adapters/files/workspace';
import { gracefulClose } from '@/adapters/graceful-close';
import { log } from '@/adapters/log';
import type { ServerAccess } from '@/adapters/server/call-server';
import { isLoopback } from '@/core/loopback';
import { type Provider, resolveProviders } from '@/core/models/providers';
import { GatewayKeys, keyInDatabase, keyOnServer } from '@/services/gateway/gateway-keys';
import { type CaptureStatus, openCapturePipeline } from './capture-pipeline';
import { callHandler } from './handle-call';
import { Routes } from './routes';
import { MOST_HEADER_BYTES, openUpstreams } from './upstreams';

const SERVER_OPTIONS = {
  // A request's body may take as long as the provider takes to read it.
  requestTimeout: 0,
  headersTimeout: 60_000,
  // Longer than clients and load balancers keep an idle connection, so that they are never surprised by its close.
  keepAliveTimeout: 120_000,
  maxHeaderSize: MOST_HEADER_BYTES,
};

type Report = (message: string) => void;

export interface GatewayOptions {
  host: string;
  port: number;
  /** Sends captures there, and uses no database. */
  server?: ServerAccess;
  /** Told of whatever keeps calls from being captured. */
  report?: Report;
  /** How long `close` waits for calls under way. */
  graceMs?: number;
  /** False keeps `launch` from sending other clients through it. */
  shared?: boolean;
}

export interface Gateway {
  port: number;
  status(): CaptureStatus;
  /** Lets the calls under way end, then stores what is in the spool. */
  close(): Promise<void>;
}

export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const { host, port, server, report = log.warn, graceMs = defaultGraceMs() } = options;
  keepLastGoodSettings();
  const captures = await openCapturePipeline(server, report);
  const listener = createServer(SERVER_OPTIONS);
  const endCalls = gracefulClose(listener);
  try {
    await once(listener.listen(port, host), 'listening');
    const address = listener.address() as AddressInfo;
    const upstreams = openUpstreams(address);
    const providers = (): Map<string, Provider> => resolveProviders(loadSettings(), process.env, address.port);
    // Settings that cannot be used stop the start, and not the first call.
    providers();
    const routes = new Routes(providers, upstreams);
    const handler = callHandler({
      routes,
      captures,
      calls: 0,
      keys: new GatewayKeys(server ? keyOnServer(server) : keyInDatabase),
      needsKey: !isLoopback(address.address),
    });
    listener.on('request', handler).on('error', (error) => report(`The gateway lost a connection: ${error.message}`));
    const forgetPort = noteGatewayPort(address.port, options.shared);
    return {
      port: address.port,
      status: captures.status,
      async close(): Promise<void> {
        forgetPort();
        await endCalls(graceMs);
        await upstreams.close();
        await captures.close();
      },
    };
  } catch (error) {
    listener.close();
    await captures.close();
    throw error;
  }
}
