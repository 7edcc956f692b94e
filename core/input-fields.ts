import { z } from 'zod';
import { LIMITS } from './limits';

/** The name of a team, a project, a skill and the like. */
export const label = z.string().trim().min(1).max(200);

export const runRef = z.string({ error: "give a run's id or name" }).min(1);

/** In US dollars. */
export const spendingCap = z.number().positive().max(1e6);

/** How many items one answer holds, as a query string gives it. */
export const pageLimit = z.coerce.number().int().min(1).max(LIMITS.pageSize);

export const httpUrl = z.url({
  protocol: /^https?$/,
  error: 'should be an address that starts with http:// or https://',
});
