import { z } from 'zod';
import { findingQuerySchema } from '@/core/captures/filters';
import { label, spendingCap } from '@/core/input-fields';
import { DEFAULT_BUDGET_USD } from './wording';

export const reviewFiltersSchema = findingQuerySchema.omit({ model: true }).extend({ session: z.string().optional() });

export type ReviewFilters = z.output<typeof reviewFiltersSchema>;

export const reviewRequestSchema = z.strictObject({
  ...reviewFiltersSchema.shape,
  model: label.optional().describe("The model that reads. By default the settings', else one whose key is set"),
  budget_usd: spendingCap.default(DEFAULT_BUDGET_USD),
});

export type ReviewRequest = z.input<typeof reviewRequestSchema>;

export const reviewSchema = z.object({
  id: z.string(),
  teams: z.array(z.string()),
  model: z.string(),
  simulated: z.boolean(),
  status: z.enum(['queued', 'running', 'complete', 'budget', 'cancelled', 'interrupted', 'error']),
  message: z.string().nullable().describe('Why it stopped early'),
  turns: z.int().describe('The turns that were unread when it began'),
  reviewed: z.int(),
  corrections: z.int(),
  unanswered: z.int().describe('Turns with no valid answer, which stay unread'),
  budget_usd: z.number(),
  spent_usd: z.number().nullable().describe('Null where the model has no price'),
  tokens: z.int(),
  created_at: z.date(),
});

export type Review = z.infer<typeof reviewSchema>;

export const reviewScheduleRequestSchema = z.strictObject({
  team: z.string().min(1),
  budget_usd: z
    .union([spendingCap, z.literal('off')], 'Use an amount in US dollars above 0, or "off".')
    .describe('For each day, or "off" for no daily review'),
  model: label.optional(),
});

export type ReviewScheduleRequest = z.input<typeof reviewScheduleRequestSchema>;

export const reviewScheduleSchema = z.object({
  team: z.string(),
  budget_usd: z.number().nullable(),
  model: z.string().nullable(),
  usage_only: z.boolean(),
});

export type ReviewSchedule = z.infer<typeof reviewScheduleSchema>;
