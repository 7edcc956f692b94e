import { z } from 'zod';
import { type Actor, ROLES } from '@/core/access/actor';
import { callServer, type ServerAccess } from './call-server';

const ANSWER_MS = 10_000;

const keyActorSchema = z.object({
  kind: z.literal('key'),
  name: z.string(),
  person: z.string().optional(),
  team: z.string(),
  admin: z.boolean(),
  roles: z.record(z.string(), z.enum(ROLES)),
  // A server of 0.1.0 does not say, and drops the content itself.
  usage_only: z.array(z.string()).default([]),
});

export interface KeyActor extends Actor {
  /** Those of its teams that keep usage only. */
  usage_only: string[];
}

/** Asks a team's server whose key this is. */
export function keyActorAt(access: ServerAccess): Promise<KeyActor> {
  return callServer(access, { path: 'api/v1/me', answer: keyActorSchema, signal: AbortSignal.timeout(ANSWER_MS) });
}
