const HOST_RULE = /^(?:(https?):\/\/)?(\*\.)?(\[[\da-f:.]+\]|[^\s/:*@?#[\]]+)(?::(\d{1,5}))?\/?$/i;

interface HostRule {
  protocol: string | undefined;
  subdomains: boolean;
  hostname: string;
  port: string | undefined;
}

/** Reads `[scheme://][*.]host[:port]`; null if the entry is anything else. */
export function parseHostRule(entry: string): HostRule | null {
  const [, scheme, wildcard, host, port] = HOST_RULE.exec(entry) ?? [];
  if (host === undefined || !URL.canParse(`http://${host}`)) return null;
  const { hostname } = new URL(`http://${host}`);
  return { protocol: scheme && `${scheme.toLowerCase()}:`, subdomains: wildcard !== undefined, hostname, port };
}

/** A bare host allows every port. With a scheme an entry is an origin, and allows that scheme's usual port only. */
export function allowsHost(entry: string, url: URL): boolean {
  const rule = parseHostRule(entry);
  if (rule === null || (rule.protocol !== undefined && rule.protocol !== url.protocol)) return false;
  const usualPort = url.protocol === 'https:' ? '443' : '80';
  const port = rule.port ?? (rule.protocol === undefined ? undefined : usualPort);
  if (port !== undefined && port !== (url.port || usualPort)) return false;
  return rule.subdomains ? url.hostname.endsWith(`.${rule.hostname}`) : url.hostname === rule.hostname;
}
