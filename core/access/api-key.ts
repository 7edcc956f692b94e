import { z } from 'zod';
import { ROLES, type Role } from './actor';
import { nameSchema } from './fields';

export const newKeySchema = z.object({
  team: nameSchema,
  role: z.enum(ROLES).default('member'),
  name: nameSchema.optional(),
});

/** All that is kept of a key. */
export interface ApiKey {
  id: string;
  prefix: string;
  name: string | null;
  team: string;
  role: Role;
  created_by: string | null;
  created_at: Date;
  last_used_at: Date | null;
}
