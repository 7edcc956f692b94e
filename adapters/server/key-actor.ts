import { z } from 'zod';
import { type Actor, ROLES } from '@/core/access/actor';
import { callServer, type ServerAccess } from './call-server';

const ANSWER_MS = 10_000;

const keyActorSchema = z.object({
  kind: z.literal('key'),
  name: z.string(),
  team: z.string(),
  admin: z.boolean(),
  roles: z.record(z.string(), z.enum(ROLES)),
});

/** Asks a team's server whose key this is. */
export function keyActorAt(access: ServerAccess): Promise<Actor> {
  return callServer(access, { path: 'api/v1/me', answer: keyActorSchema, signal: AbortSignal.timeout(ANSWER_MS) });
}
