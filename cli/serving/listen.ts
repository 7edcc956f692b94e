import { once } from 'node:events';
import { type AddressInfo, createServer, isIPv6, type Server } from 'node:net';
import { messageOf, SkillgaugeError, systemCode } from '@/core/errors';

/** Resolves with the port that the server got. `option` is how the user would choose another. */
export async function listen(server: Server, host: string, port: number, option: string): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const message =
      systemCode(error) === 'EADDRINUSE'
        ? `Port ${port} is already in use, perhaps by another Skillgauge. Stop that, or choose a port with ${option}.`
        : `Cannot listen on ${host}, port ${port} (${messageOf(error)}). Check --host and ${option}.`;
    throw new SkillgaugeError('unavailable', message);
  }
}

/** Fails as `listen` would, before anything has been started for that port. */
export async function checkPort(host: string, port: number, option: string): Promise<void> {
  const probe = createServer();
  await listen(probe, host, port, option);
  await once(probe.close(), 'close');
}

/** An address at which this machine can reach a server that listens on `host`. */
export function localUrl(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
