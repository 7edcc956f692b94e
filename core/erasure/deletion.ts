import { z } from 'zod';
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';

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
});

export type Deletion = z.infer<typeof deletionSchema>;

/** The same sentences in the terminal and the browser, before and after. */
export function describeDeletion({ deleted, teams, captures, sessions, cost_usd, repeating }: Deletion): string[] {
  const where = `${plural(sessions, 'session')} of ${teams.length === 1 ? 'the team' : 'the teams'} ${teams.join(', ')}`;
  const what = `${plural(captures, 'capture')} in ${where}`;
  const later = `${plural(repeating, 'later capture')} that ${repeating === 1 ? 'repeats' : 'repeat'} ${captures === 1 ? 'it' : 'them'}`;
  return [
    deleted ? `Deleted ${what}.` : `This deletes ${what}, for good.`,
    ...(cost_usd ? [`The cost history ${deleted ? 'lost' : 'loses'} ${formatUsd(cost_usd)}.`] : []),
    ...(repeating ? [`The content of ${later} ${deleted ? 'went' : 'goes'} too; cost and scores stay.`] : []),
  ];
}
