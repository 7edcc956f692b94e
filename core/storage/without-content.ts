import { z } from 'zod';

/** What `export` writes in place of the bodies of a capture whose content was not kept. */
export const withoutContentSchema = z.object({
  id: z.guid(),
  tool_score: z.number().min(0).max(1),
  score_factor: z.number().min(0).max(1),
  tool_call_count: z.int32().min(0),
  failure_kind: z.enum(['provider', 'tool', 'assertion']).nullable(),
  active_skill: z.string().nullish(),
  mcp_server: z.string().nullish(),
});

export type WithoutContent = z.infer<typeof withoutContentSchema>;
