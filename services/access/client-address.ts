import { BlockList, isIP } from 'node:net';
import { getIP } from 'better-auth/api';
import { publicUrl, trustedProxies } from '@/adapters/env';
import { PEER_HEADER } from '@/core/access/request-headers';
import { isLoopback } from '@/core/loopback';

export interface Client {
  /** An IPv6 address stands for its /64. */
  address: string;
  /** The address may be a proxy's, and so everybody's. */
  shared: boolean;
  /** The connection's address, where `address` is only what that unlisted peer says. */
  via?: string;
}

const PRIVATE = new BlockList();
for (const range of '127.0.0.0/8 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 fc00::/7 fe80::/10'.split(' ')) {
  const [network = '', bits] = range.split('/');
  PRIVATE.addSubnet(network, Number(bits), isIP(network) === 6 ? 'ipv6' : 'ipv4');
}

function isPrivate(address: string): boolean {
  return PRIVATE.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4');
}

/** The last of the addresses that is not a listed proxy. */
function lastOf(hops: string[], proxies: string[] = []): string {
  const options = { advanced: { ipAddress: { trustedProxies: proxies } } };
  return getIP(new Headers({ 'x-forwarded-for': hops.join() }), options) ?? hops.at(-1) ?? '';
}

/** The addresses in `X-Forwarded-For`, less the ports that some proxies add. */
function forwardedFor(headers: Headers): string[] {
  return (headers.get('x-forwarded-for') ?? '')
    .split(',')
    .map((hop) => hop.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2'));
}

/** Whether some proxy has passed the request on. Next fills in the header with the peer's address where there is none. */
export function isForwarded(headers: Headers): boolean {
  const forwarded = headers.get('x-forwarded-for');
  return headers.has('forwarded') || (forwarded !== null && forwarded !== headers.get(PEER_HEADER));
}

/** Whether an unlisted peer is taken for a proxy: people come by HTTPS, which Skillgauge does not speak, or by way of this machine. */
function isProxy(peer: string): boolean {
  const url = publicUrl();
  return url !== undefined && (url.startsWith('https:') || isLoopback(peer));
}

/** Who sent a request. Of an unlisted proxy's header only the last address is read, since a client writes the others. */
export function clientOf(headers: Headers): Client {
  const [given, proxies, hops] = [headers.get(PEER_HEADER) ?? '', trustedProxies(), forwardedFor(headers)];
  const peer = lastOf([given]);
  const shared = isLoopback(given) || isPrivate(peer);
  if (proxies.length > 0) {
    const address = lastOf([...hops, given], proxies);
    return { address, shared: [given, peer].includes(address) && shared };
  }
  if (!isProxy(given)) return { address: peer, shared };
  const last = hops.at(-1) ?? '';
  const address = isIP(last) ? lastOf([last]) : peer;
  return { address, shared: address === peer || isPrivate(address), via: peer };
}
