import { z } from 'zod';
import { PASSWORD_LENGTH } from '@/core/limits';

/** The name of a team, a key or a person. */
export const nameSchema = z
  .string('is required')
  .trim()
  .min(1, 'should not be empty')
  .max(200, 'should have at most 200 characters')
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'should not contain control characters');

/** Checked before it is lowered, which would turn the Kelvin sign into the `k` of somebody else's address. */
export const emailSchema = z
  .string('is required')
  .trim()
  .pipe(z.email('should be an address such as name@example.com').max(254).toLowerCase());

export const passwordSchema = z
  .string('is required')
  .min(PASSWORD_LENGTH.min, `should have at least ${PASSWORD_LENGTH.min} characters`)
  .max(PASSWORD_LENGTH.max, `should have at most ${PASSWORD_LENGTH.max} characters`);
