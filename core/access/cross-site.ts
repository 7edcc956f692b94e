/** Whether a request's `Origin` is one of these hosts. SameSite cookies are not enough: every port is the same site. */
export function comesFrom(origin: string | null | undefined, hosts: unknown[]): boolean {
  const host = URL.parse(origin ?? '')?.host;
  return Boolean(host) && hosts.includes(host);
}

export function onlyReads(method: string | undefined): boolean {
  return method === 'GET' || method === 'HEAD' || method === 'OPTIONS';
}
