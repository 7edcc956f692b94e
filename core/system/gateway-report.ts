import { z } from 'zod';

/** A call that has waited in the spool for this long counts as stuck. */
export const STUCK_SECONDS = 60;
export const LONGEST_PROBLEM = 500;

export const SPOOL_STATES = ['ok', 'stuck', 'full'] as const;
export type SpoolState = (typeof SPOOL_STATES)[number];

const count = z.int().min(0).max(1e12);
const seconds = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);

/** What a gateway in trouble tells the database or its server. Counts are totals, so a repeat changes nothing. */
export const gatewayReportSchema = z.object({
  id: z
    .string()
    .regex(/^[\w-]{1,64}$/)
    .describe('Names one gateway process, from its start to its end'),
  not_captured: count.describe('Calls that it has passed without capturing them'),
  lost_seconds_ago: seconds.nullable().describe('When the last of them passed'),
  spool: z
    .object({
      host: z.string().max(255),
      waiting: count,
      state: z.enum(SPOOL_STATES),
      problem: z.string().max(LONGEST_PROBLEM).nullable(),
    })
    .optional()
    .describe('Left out when it reports for a gateway that has ended'),
});

export type GatewayReport = z.infer<typeof gatewayReportSchema>;

/** Ages, not times, since the clocks of two machines need not agree. */
export function secondsSince(time: number): number {
  return Math.max(0, Math.round((Date.now() - time) / 1000));
}
