import { z } from 'zod';
import { MOST_RETENTION_DAYS } from './wording';

const PERIODS = `Use a whole number from 1 to ${MOST_RETENTION_DAYS}, or "off".`;

export const retentionRequestSchema = z.strictObject({
  team: z.string().min(1),
  days: z
    .union([z.int().min(1, PERIODS).max(MOST_RETENTION_DAYS, PERIODS), z.literal('off')], PERIODS)
    .describe('How long content is kept, or "off" to keep it for ever'),
  confirm: z.boolean().default(false).describe('Without it nothing changes, and the answer says what would go'),
});

export type RetentionRequest = z.input<typeof retentionRequestSchema>;

export const retentionSchema = z.object({ team: z.string(), days: z.int().nullable() });

export type Retention = z.infer<typeof retentionSchema>;

export const retentionChangeSchema = retentionSchema.extend({
  saved: z.boolean(),
  expiring: z.int().describe('Captures that are past the period already'),
  proposals: z.int().describe('Open proposals that were made from those captures, and so are discarded'),
});

export type RetentionChange = z.infer<typeof retentionChangeSchema>;
