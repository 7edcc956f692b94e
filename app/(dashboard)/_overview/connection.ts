import { DEFAULT_TEAM } from '@/core/access/actor';
import { isLoopback } from '@/core/loopback';
import { DEFAULT_GATEWAY_PORT, DEFAULT_HOST } from '@/core/settings/ports';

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
  /** What commands need in order to reach the same team, such as ` --server URL`. */
  flags: string;
  /** The server's gateway is out of their reach, so they run one that forwards to it. */
  ownGateway: boolean;
}

/** It reads the same in a header, a shell's double quotes, TOML and JavaScript. */
const PLAIN_NAME = /^\w[\w .&+-]*$/;

export function connectionFor({ dashboard, gateway, listensOn }: Installation, team: string): Connection {
  const address = new URL(gateway);
  const { hostname, origin } = new URL(dashboard);
  const remote = !isLoopback(hostname);
  // In a container both are true at once: it listens on every address, and is reached as localhost.
  const exposed = !isLoopback(listensOn) || !isLoopback(address.hostname);
  const server = ` --server ${origin}`;
  if (remote && !exposed) {
    return { gateway: `http://${DEFAULT_HOST}:${DEFAULT_GATEWAY_PORT}`, label: null, flags: server, ownGateway: true };
  }
  if (remote && isLoopback(address.hostname)) address.hostname = hostname;
  const shared = { gateway: address.href.replace(/\/$/, ''), ownGateway: false };
  if (exposed || !PLAIN_NAME.test(team)) return { ...shared, label: 'key', flags: server };
  if (team === DEFAULT_TEAM) return { ...shared, label: null, flags: '' };
  return { ...shared, label: { team }, flags: ` --team "${team}"` };
}
