import { z } from 'zod';
import { ROLES, type Role } from './actor';

const label = z
  .string('is required')
  .trim()
  .min(1, 'should not be empty')
  .max(200)
  .regex(/^\P{Cc}*$/u, 'should not contain control characters');

export const newKeySchema = z.object({ team: label, role: z.enum(ROLES).default('member'), name: label.optional() });

/** All that is kept of a key. */
export interface ApiKey {
  id: string;
  prefix: string;
  name: string | null;
  team: string;
  role: Role;
  created_at: Date;
  last_used_at: Date | null;
}
