import { publicUrl } from '@/adapters/env';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { authenticateKey } from '@/services/access/authenticate-key';
import { authenticateSession } from '@/services/access/sessions';

/** SameSite cookies are not enough: every port of a host counts as the same site. */
function isFromOurPages(headers: Headers): boolean {
  const host = URL.parse(headers.get('origin') ?? '')?.host;
  return host !== undefined && [headers.get('host'), URL.parse(publicUrl() ?? '')?.host].includes(host);
}

/** A bearer key if the request has one, else the dashboard's cookie. */
export async function authenticateRequest({ headers, method }: Request): Promise<Actor> {
  const key = headers.get('authorization')?.match(/^Bearer +(\S+)$/i)?.[1];
  if (key) return authenticateKey(key);
  const actor = await authenticateSession(headers);
  if (!actor) {
    const advice = 'Send "Authorization: Bearer <key>". `skillgauge keys create --team NAME` makes one.';
    throw new SkillgaugeError('unauthenticated', `This call needs a key. ${advice}`);
  }
  if (!['GET', 'HEAD'].includes(method) && !isFromOurPages(headers)) {
    throw new SkillgaugeError('forbidden', "Only the dashboard's own pages may make changes with its cookie.");
  }
  return actor;
}
