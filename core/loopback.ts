/** Names by which a container reaches its host's loopback. No public DNS can answer for `.internal`. */
const LOCAL_ALIASES = new Set(['host.docker.internal', 'host.containers.internal', '0.0.0.0']);

/** Whether a host name or address, bracketed or not, can only mean this machine. */
export function isLoopback(host: string): boolean {
  return /^((.+\.)?localhost|(::ffff:)?127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** False for a name that someone else controls, which DNS rebinding can point at loopback. */
export function isLocalUrl(url: string): boolean {
  const hostname = URL.parse(url)?.hostname;
  return hostname !== undefined && (isLoopback(hostname) || LOCAL_ALIASES.has(hostname));
}
