import { z } from 'zod';

const rate = z.number().min(0).max(1_000_000);

/** USD per million tokens. A cache rate that is left out is the next more general one, and in the end `input`. */
export const priceOverrideSchema = z.strictObject({
  input: rate,
  output: rate,
  cache_read: rate.optional(),
  cache_write: rate.optional(),
  cache_write_1h: rate.optional(),
  /** USD per thousand searches. */
  web_search: rate.optional(),
  file_search: rate.optional(),
  /** What a tier or a region multiplies the token rates by, such as `{ fast: 2, us: 1.1 }`. */
  multipliers: z.record(z.string().min(1).max(40).lowercase(), z.number().min(0).max(1000)).optional(),
});

export type PriceOverride = z.infer<typeof priceOverrideSchema>;
