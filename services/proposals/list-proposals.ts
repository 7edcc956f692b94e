import { and, count, desc, eq, inArray, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { pageLimit } from '@/core/input-fields';
import { type Page, pageFrom } from '@/core/page';
import { CANCELLED, PROPOSAL_STATUSES, type ProposalListing, type ProposalStatus } from '@/core/proposals/proposal';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { proposals } from '@/db/schema/proposals';
import { readableTeams } from '@/services/authorize';
import { parseTeamInput } from '@/services/team-named';
import { noticeEdits } from './checkout';
import { LISTED_COLUMNS, settleProposals, toListing } from './proposal-rows';

const label = z.string().transform(storableText);

export const proposalQuerySchema = z.object({
  status: z
    .string()
    .transform((list) => list.split(','))
    .pipe(z.array(z.enum(PROPOSAL_STATUSES)))
    .optional()
    .describe('One status, or several between commas'),
  cancelled: z.stringbool().optional().describe('Only those that a person stopped, or only the others'),
  team: label.optional(),
  skill: label.optional(),
  run: z.guid().optional().describe('The id of the run that it was made from'),
  limit: pageLimit.default(100),
  cursor: z.guid('expected the next_cursor of an earlier page').optional(),
});

export type ProposalQuery = Partial<Record<keyof z.input<typeof proposalQuerySchema>, string | number | null>>;

/** Newest first. */
export async function listProposals(actor: Actor, query: ProposalQuery = {}): Promise<Page<ProposalListing>> {
  const { status, cancelled, team, skill, run, limit, cursor } = await parseTeamInput(
    actor,
    proposalQuerySchema,
    query,
  );
  const readable = readableTeams(actor, proposals.team);
  const wanted = and(
    readable,
    status && inArray(proposals.status, status),
    cancelled === undefined
      ? undefined
      : sql`(${proposals.status} = 'failed' and ${proposals.reason} = ${CANCELLED}) is ${sql.raw(cancelled ? 'true' : 'not true')}`,
    team ? eq(proposals.team, team) : undefined,
    skill ? eq(proposals.skill, skill) : undefined,
    run ? eq(proposals.run_id, run) : undefined,
    cursor
      ? sql`(${proposals.created_at}, ${proposals.id}) < (select created_at, id from proposals where id = ${cursor} and ${readable})`
      : undefined,
  );
  await noticeEdits(readable);
  await settleProposals();
  const rows = await db()
    .select(LISTED_COLUMNS)
    .from(proposals)
    .where(wanted)
    .orderBy(desc(proposals.created_at), desc(proposals.id))
    .limit(limit + 1);
  return pageFrom(rows.map(toListing), limit, ({ id }) => id);
}

export async function countProposals(actor: Actor): Promise<Partial<Record<ProposalStatus, number>>> {
  const readable = readableTeams(actor, proposals.team);
  await settleProposals();
  const rows = await db()
    .select({ status: proposals.status, count: count() })
    .from(proposals)
    .where(readable)
    .groupBy(proposals.status);
  return Object.fromEntries(rows.map((row) => [row.status, row.count]));
}
