import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import type { Loop, LoopListing } from '@/core/improvement/loop';
import { pageLimit } from '@/core/input-fields';
import { parseInput } from '@/core/parse-input';
import { loops } from '@/db/schema/loops';
import { getProposal } from '@/services/proposals/get-proposal';
import { requireLoopRow, selectLoops, toListing } from './loop-rows';

export const loopQuerySchema = z.object({
  benchmark: z.guid().optional().describe("A benchmark's id"),
  proposal: z.guid().optional().describe('The id of the proposal that it ended in'),
  limit: pageLimit.default(50),
});

export async function getLoop(actor: Actor, id: string): Promise<Loop> {
  const row = await requireLoopRow(actor, id);
  const proposal = row.proposal_id === null ? null : await getProposal(actor, row.proposal_id);
  return { ...toListing(row), history: row.history, proposal };
}

/** Newest first. */
export async function listLoops(actor: Actor, query: z.input<typeof loopQuerySchema> = {}): Promise<LoopListing[]> {
  const { benchmark, proposal, limit } = parseInput(loopQuerySchema, query);
  const wanted = and(
    benchmark ? eq(loops.benchmark_id, benchmark) : undefined,
    proposal ? eq(loops.proposal_id, proposal) : undefined,
  );
  return (await selectLoops(actor, wanted, limit)).map(toListing);
}
