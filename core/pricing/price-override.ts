import { z } from 'zod';

const rate = z.number().min(0).max(1_000_000);

/** USD per million tokens. A cache rate that is left out is the next more general one, and in the end `input`. */
export const priceOverrideSchema = z.strictObject({
  input: rate,
  output: rate,
  cache_read: rate.optional(),
  cache_write: rate.optional(),
  cache_write_1h: rate.optional(),
});

export type PriceOverride = z.infer<typeof priceOverrideSchema>;
