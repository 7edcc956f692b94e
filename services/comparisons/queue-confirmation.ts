import { and, eq, not } from 'drizzle-orm';
import { enqueue } from '@/adapters/queue/enqueue';
import type { Actor } from '@/core/access/actor';
import type { ConfirmationProgress, Sides } from '@/core/comparison/comparison';
import { isDatabaseDown } from '@/core/database-errors';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { comparisons } from '@/db/schema/comparisons';
import { compareRuns } from './compare-runs';
import { findComparison, IS_CONFIRMING, type PairIds, progressOf, saveComparison } from './comparison-rows';
import { confirmationObstacle } from './confirmation-obstacle';
import { loadPair } from './load-pair';

/** Has the workers confirm a comparison's flips, both ways. */
export async function queueConfirmation(actor: Actor, refs: Sides<string>): Promise<ConfirmationProgress> {
  const pair = await loadPair(actor, refs, 'change');
  const obstacle = confirmationObstacle(pair, false);
  if (obstacle) throw new SkillgaugeError('conflict', obstacle.message);
  await saveComparison(pair.ids, { queued: true });
  await enqueue('confirm', pair.ids);
  return progressOf(await findComparison(pair.ids));
}

/** Offers the workers every confirmation whose worker died, or whose job was lost. */
export async function redispatchConfirmations(): Promise<void> {
  const { baseline_id, candidate_id, queued } = comparisons;
  const waiting = and(eq(queued, true), not(IS_CONFIRMING));
  for (const ids of await db().select({ baseline_id, candidate_id }).from(comparisons).where(waiting))
    await enqueue('confirm', ids);
}

/** A worker's turn at it. When `shutdown` aborts, it goes back to the queue with the trials that it has. */
export async function workQueuedConfirmation(actor: Actor, ids: PairIds, shutdown: AbortSignal): Promise<void> {
  if (!(await findComparison(ids))?.queued) return;
  const pair = { baseline: ids.baseline_id, candidate: ids.candidate_id };
  await compareRuns(actor, { ...pair, confirm: 'both', signal: shutdown }).catch(async (error: unknown) => {
    if (!shutdown.aborted && !isDatabaseDown(error)) await saveComparison(ids, { queued: false });
    throw error;
  });
  shutdown.throwIfAborted();
  await saveComparison(ids, { queued: false });
}
