import type { AddressInfo, Socket } from 'node:net';
import { Agent, buildConnector, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { hasProxy, NO_TIME_LIMIT } from '@/adapters/outbound';
import { isLoopback } from '@/core/loopback';

export const MOST_HEADER_BYTES = 64 * 1024;

export interface Upstreams {
  dispatcherFor(hostname: string): Dispatcher;
  close(): Promise<void>;
}

/** Goes by the connection, since any number of names can lead to one address. */
function leadsTo({ remoteAddress = '', remotePort, localAddress }: Socket, listener: AddressInfo): boolean {
  if (remotePort !== listener.port) return false;
  if (listener.address !== '0.0.0.0' && listener.address !== '::') return remoteAddress === listener.address;
  return remoteAddress === localAddress || isLoopback(remoteAddress);
}

function connectorAvoiding(listener: AddressInfo): buildConnector.connector {
  const connect = buildConnector({});
  return (options, done) =>
    connect(options, (error, socket) => {
      if (error) return done(error, null);
      if (!leadsTo(socket, listener)) return done(null, socket);
      socket.destroy();
      done(new Error('its base_url points at this gateway itself'), null);
    });
}

/** Kept-alive connections to the providers, through the company's proxy where the environment names one. */
export function openUpstreams(listener: AddressInfo): Upstreams {
  const options = { ...NO_TIME_LIMIT, maxHeaderSize: MOST_HEADER_BYTES, connect: connectorAvoiding(listener) };
  const direct = new Agent(options);
  const proxied = hasProxy() ? new EnvHttpProxyAgent(options) : undefined;
  return {
    dispatcherFor: (hostname) => (proxied && !isLoopback(hostname) ? proxied : direct),
    async close(): Promise<void> {
      await Promise.all([direct.destroy(), proxied?.destroy()]);
    },
  };
}
