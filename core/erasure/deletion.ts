import { z } from 'zod';

export const DELETION_KINDS = ['capture', 'session', 'user'] as const;
export type DeletionKind = (typeof DELETION_KINDS)[number];

export const deletionRequestSchema = z.strictObject({
  kind: z.enum(DELETION_KINDS),
  target: z.string().min(1).describe("A capture's id, a session, or a value of the `user` label"),
  team: z.string().optional().describe('By default, every team that the caller administers'),
  confirm: z.boolean().default(false).describe('Without it nothing is deleted, and the answer says what would be'),
});

export type DeletionRequest = z.input<typeof deletionRequestSchema>;

export const deletionSchema = z.object({
  kind: z.enum(DELETION_KINDS),
  target: z.string(),
  deleted: z.boolean(),
  teams: z.array(z.string()),
  captures: z.int(),
  sessions: z.int(),
  cost_usd: z.number().nullable().describe('What the cost history loses'),
  repeating: z.int().describe('Later captures that repeat these, and so lose their content and keep their cost'),
  proposals: z.int().describe('Open proposals that were made from those captures, and so are discarded'),
});

export type Deletion = z.infer<typeof deletionSchema>;
