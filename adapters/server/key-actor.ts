import { request } from 'undici';
import { z } from 'zod';
import { type Actor, ROLES } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { tryParseJson } from '@/core/json';
import type { ServerAccess } from './upload';

const ANSWER_MS = 10_000;

const keyActorSchema = z.object({
  kind: z.literal('key'),
  name: z.string(),
  team: z.string(),
  admin: z.boolean(),
  roles: z.record(z.string(), z.enum(ROLES)),
});

/** Asks a team's server whose key this is. */
export async function keyActorAt({ server, key }: ServerAccess): Promise<Actor> {
  const url = new URL('api/v1/me', server.endsWith('/') ? server : `${server}/`);
  const options = { headers: { authorization: `Bearer ${key}` }, signal: AbortSignal.timeout(ANSWER_MS) };
  const { statusCode, body } = await request(url, options).catch((error: NodeJS.ErrnoException) => {
    throw new SkillgaugeError('unavailable', `Cannot reach ${url.origin}: ${error.message || error.code}`);
  });
  const actor = keyActorSchema.safeParse(tryParseJson(await body.text()));
  if (actor.success) return actor.data;
  if (statusCode === 401)
    throw new SkillgaugeError('unauthenticated', `${url.origin} does not know the key, or it was revoked.`);
  throw new SkillgaugeError(
    'unavailable',
    `${url.origin} answered ${statusCode}. Is it a Skillgauge server, and running?`,
  );
}
