import type { IncomingHttpHeaders } from 'node:http';
import { SkillgaugeError } from '@/core/errors';
import { isLocalUrl } from '@/core/loopback';

/** Spares nearly every call the parsing of a URL. */
let lastLocalHost = '';

/**
 * Without a key, only programs on this machine may call. A web page can reach loopback too: under its own name,
 * through DNS rebinding, or from another origin. Editors' and desktop apps' own schemes are not web pages.
 */
export function refuseWebPages({ host, origin }: IncomingHttpHeaders): void {
  if (host !== undefined && host !== lastLocalHost) {
    if (!isLocalUrl(`http://${host}`)) {
      throw new SkillgaugeError('forbidden', `Call the gateway as 127.0.0.1, not ${host}, or send x-skillgauge-key.`);
    }
    lastLocalHost = host;
  }
  if (origin === 'null' || (origin?.startsWith('http') && !isLocalUrl(origin))) {
    throw new SkillgaugeError('forbidden', `The gateway does not serve web pages from ${origin}.`);
  }
}
