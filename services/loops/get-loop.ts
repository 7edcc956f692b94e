import { and, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { pageLimit } from '@/core/input-fields';
import type { Loop, LoopListing } from '@/core/loops/loop';
import { type Page, pageFrom } from '@/core/page';
import { parseInput } from '@/core/parse-input';
import { loops } from '@/db/schema/loops';
import { readableTeams } from '@/services/authorize';
import { getProposal } from '@/services/proposals/get-proposal';
import { requireLoopRow, selectLoops, toListing } from './loop-rows';

export const loopQuerySchema = z.object({
  benchmark: z.guid().optional().describe("A benchmark's id"),
  proposal: z.guid().optional().describe('The id of the proposal that it ended in'),
  limit: pageLimit.default(50),
  cursor: z.guid().optional(),
});

export async function getLoop(actor: Actor, id: string): Promise<Loop> {
  const row = await requireLoopRow(actor, id);
  const proposal = row.proposal_id === null ? null : await getProposal(actor, row.proposal_id);
  return { ...toListing(row), history: row.history, proposal };
}

/** Newest first. */
export async function pageLoops(actor: Actor, query: z.input<typeof loopQuerySchema> = {}): Promise<Page<LoopListing>> {
  const { benchmark, proposal, limit, cursor } = parseInput(loopQuerySchema, query);
  const wanted = and(
    benchmark ? eq(loops.benchmark_id, benchmark) : undefined,
    proposal ? eq(loops.proposal_id, proposal) : undefined,
    cursor
      ? sql`(created_at, id) < (select created_at, id from loops where id = ${cursor} and ${readableTeams(actor, loops.team) ?? sql`true`})`
      : undefined,
  );
  return pageFrom((await selectLoops(actor, wanted, limit + 1)).map(toListing), limit, ({ id }) => id);
}

/** The newest few. */
export async function listLoops(actor: Actor, query: z.input<typeof loopQuerySchema> = {}): Promise<LoopListing[]> {
  return (await pageLoops(actor, query)).items;
}
