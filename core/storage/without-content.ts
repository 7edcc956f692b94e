import { z } from 'zod';
import { parentLinkSchema } from '@/core/captures/parent-link';
import { eventSchema, keySchema } from '@/core/records/events';
import { BILLED_COUNTS } from '@/core/records/media';

const count = z.number().int().min(0);
const label = z.string().nullable();

const usageSchema = z.object({
  input_tokens: count,
  cache_read_tokens: count,
  cache_write_tokens: count,
  cache_write_1h_tokens: count,
  output_tokens: count,
  reasoning_tokens: count,
});

const billableSchema = z.object({
  model: label,
  request: z.object({ model: label }).optional(),
  provider: label,
  timestamp: z.number().nullable(),
  usage: usageSchema.nullable(),
  inner_calls: z.array(z.object({ model: label, usage: usageSchema })).optional(),
  billing: z
    .object({
      service_tier: z.string(),
      region: z.string(),
      ...Object.fromEntries(BILLED_COUNTS.map((key) => [key, count])),
    })
    .partial()
    .optional(),
  cost_usd: z.number().min(0).nullable(),
});

/** What a line holds in place of its bodies, where a team keeps usage only: all that would have been read from them. */
export const withoutContentSchema = z.object({
  /** The capture's id where the line was written. */
  id: z.guid(),
  /** The hash of the line with its content, so that both count as one capture. */
  fingerprint: z.hex().optional(),
  tool_score: z.number().min(0).max(1),
  score_factor: z.number().min(0).max(1),
  tool_call_count: z.int32().min(0),
  failure_kind: z.enum(['provider', 'tool', 'assertion']).nullable(),
  routine: z.boolean().optional(),
  programs: z.array(z.hex().max(8)).max(100).nullish(),
  active_skill: z.string().nullish(),
  mcp_server: z.string().nullish(),
  events: z.array(eventSchema).nullish(),
  loaded_skills: z.array(z.string()).optional(),
  /** In place of `loaded_skills`, where other calls of the session decide whether a load counts. */
  skill_loads: z
    .array(
      z.object({
        skill: z.string(),
        by_reading: z.literal(true).optional(),
        event: z.enum(['failed', 'edited']).optional(),
      }),
    )
    .optional(),
  untimed_score: z.number().min(0).max(1).optional(),
  tool_schema_tokens: count.nullish(),
  replayed: z.object({ calls: z.array(billableSchema), verdicts: count, reused: z.boolean() }).nullish(),
  /** Counts that a provider has reported, and that a line's own `usage` would refuse. */
  usage: usageSchema.optional(),
  /** Where the counts of the whole do not tell the price. */
  billed_calls: z.array(billableSchema).nullish(),
  /** The column `indirect`. Exported files have it under this key. */
  secondhand: z.boolean().optional(),
  awaiting_results: z.boolean().optional(),
  response_key: keySchema.optional(),
  turn_key: keySchema.optional(),
  history_key: keySchema.optional(),
  parent: parentLinkSchema.nullish(),
});

export type WithoutContent = z.infer<typeof withoutContentSchema>;
