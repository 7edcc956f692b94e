import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostname as machineName } from 'node:os';
import { publicUrl } from '@/adapters/env';
import { comesFrom, onlyReads } from '@/core/access/cross-site';
import { isLocalUrl, isLoopback } from '@/core/loopback';

/** Paths that take a key, or nothing, and never answer with a page. */
export function isApiPath({ url = '' }: IncomingMessage): boolean {
  // Dot segments are resolved first, as the router resolves them.
  return /^\/(api\/|v1\/|metrics$)/.test(URL.parse(`http://localhost${url}`)?.pathname ?? '');
}

/** Guards against DNS rebinding: any other name may be a web page's that now resolves to this machine. */
function isOurName(host: string, listensOn: string): boolean {
  const url = `http://${host}`;
  const name = URL.parse(url)?.hostname;
  if (name === undefined) return false;
  if (isLocalUrl(url) || name === URL.parse(publicUrl() ?? '')?.hostname) return true;
  if (isLoopback(listensOn)) return false;
  const isAddress = isIP(name.replace(/^\[|\]$/g, '')) !== 0;
  const isPrivate = /^[^.]+$|\.(local|internal)$/.test(name);
  return isAddress || isPrivate || [listensOn, machineName()].some((own) => own.toLowerCase() === name);
}

/** Another site may link to the dashboard, and do nothing else with it. */
function isFromAnotherSite({ headers, method }: IncomingMessage): boolean {
  const isLink = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  return /^(cross|same)-site$/.test(String(headers['sec-fetch-site'])) && !isLink;
}

/** Why a request is refused before any route sees it. One that passes is left with only the headers to be trusted. */
export function guardRequest(request: IncomingMessage, listensOn: string): string | null {
  const { headers, method } = request;
  if (!isOurName(headers.host ?? '', listensOn)) {
    if (isLoopback(listensOn) || !isApiPath(request)) {
      return 'Skillgauge does not know this host name. Open it by its IP address, or set SKILLGAUGE_URL to the address that you use.';
    }
    delete headers.cookie;
  }
  if (isFromAnotherSite(request)) return 'Another site may not make requests to Skillgauge.';
  if (onlyReads(method) || isApiPath(request)) return null;

  // No page can set X-Forwarded-Host for another site. Next sets it when it hands an action from one page to another.
  if (!comesFrom(headers.origin, [headers.host, headers['x-forwarded-host'], URL.parse(publicUrl() ?? '')?.host])) {
    return "Only the dashboard's own pages may send its forms.";
  }
  // Next compares the two again, and knows nothing of SKILLGAUGE_URL.
  headers['x-forwarded-host'] = URL.parse(headers.origin ?? '')?.host;
  return null;
}
