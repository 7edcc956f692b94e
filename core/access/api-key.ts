import { z } from 'zod';
import { ROLES, type Role } from './actor';
import { nameSchema } from './fields';

export const newKeySchema = z.object({
  team: nameSchema,
  role: z.enum(ROLES).default('member'),
  name: nameSchema.optional(),
  /** The email address of the person that it belongs to. */
  user: z.string().trim().optional(),
});

/** All that is kept of a key. */
export interface ApiKey {
  id: string;
  prefix: string;
  name: string | null;
  team: string;
  role: Role;
  /** The person that it belongs to, as its captures are labelled. */
  user: string | null;
  created_by: string | null;
  created_at: Date;
  last_used_at: Date | null;
}
