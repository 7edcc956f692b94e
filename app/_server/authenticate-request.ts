import { publicUrl } from '@/adapters/env';
import type { Actor } from '@/core/access/actor';
import { comesFrom, onlyReads } from '@/core/access/cross-site';
import { SkillgaugeError } from '@/core/errors';
import { authenticateKey } from '@/services/access/authenticate-key';
import { authenticateSession } from '@/services/access/sessions';

/** A bearer key if the request has one, else the dashboard's cookie. */
export async function authenticateRequest({ headers, method }: Request): Promise<Actor> {
  const key = headers.get('authorization')?.match(/^Bearer +(\S+)$/i)?.[1];
  if (key) return authenticateKey(key);
  const actor = await authenticateSession(headers);
  if (!actor) {
    const advice = 'Send "Authorization: Bearer <key>". `skillgauge keys create --team NAME` makes one.';
    throw new SkillgaugeError('unauthenticated', `This call needs a key. ${advice}`);
  }
  const ours = [headers.get('host'), URL.parse(publicUrl() ?? '')?.host];
  if (!onlyReads(method) && !comesFrom(headers.get('origin'), ours)) {
    throw new SkillgaugeError('forbidden', "Only the dashboard's own pages may make changes with its cookie.");
  }
  return actor;
}
