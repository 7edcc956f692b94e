import { type Actor, DEFAULT_TEAM } from '@/core/access/actor';
import { isLoopback } from '@/core/loopback';
import { DEFAULT_GATEWAY_PORT, DEFAULT_HOST } from '@/core/ports';

interface Installation {
  /** As the viewer reached it. */
  dashboard: string;
  gateway: string;
  listensOn: string;
}

/** How the viewer's own machine gets captures into their team. */
export interface Connection {
  gateway: string;
  /** What each call must carry: a key, the team's name, or nothing. */
  label: 'key' | { team: string } | null;
  /** Where commands must send their captures, with a key. Null if they can open the data folder themselves. */
  server: string | null;
  /** The server's gateway is out of their reach, so they run one that forwards to it. */
  ownGateway: boolean;
}

/** It reads the same in a header, a shell's double quotes, TOML and JavaScript. */
const PLAIN_NAME = /^\w[\w .&+-]*$/;

export function connectionFor(
  { dashboard, gateway, listensOn }: Installation,
  { team, admin }: Pick<Actor, 'team' | 'admin'>,
): Connection {
  const address = new URL(gateway);
  const { hostname, origin } = new URL(dashboard);
  const remote = !isLoopback(hostname);
  // In a container both are true at once: it listens on every address, and is reached as localhost.
  const exposed = !isLoopback(listensOn) || !isLoopback(address.hostname);
  if (remote && !exposed) {
    return { gateway: `http://${DEFAULT_HOST}:${DEFAULT_GATEWAY_PORT}`, label: null, server: origin, ownGateway: true };
  }
  if (remote && isLoopback(address.hostname)) address.hostname = hostname;
  const shared = { gateway: address.href.replace(/\/$/, ''), ownGateway: false };
  if (exposed || !PLAIN_NAME.test(team)) return { ...shared, label: 'key', server: origin };
  // Whoever was invited has a data folder of their own, also when they come through a tunnel.
  if (team === DEFAULT_TEAM) return { ...shared, label: null, server: admin ? null : origin };
  return { ...shared, label: { team }, server: origin };
}
