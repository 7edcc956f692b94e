import { enqueue } from '@/adapters/queue/enqueue';
import type { Actor } from '@/core/access/actor';
import type { ConfirmationProgress, Sides } from '@/core/comparison/comparison';
import { SkillgaugeError } from '@/core/errors';
import { compareRuns } from './compare-runs';
import { findComparison, type PairIds, progressOf, saveComparison } from './comparison-rows';
import { confirmationObstacle } from './confirmation-obstacle';
import { loadPair, requirePair } from './load-pair';

/** How far fresh trials have come, wherever they run. It reads no trials, so it can be polled until `idle`. */
export async function getConfirmationProgress(actor: Actor, refs: Sides<string>): Promise<ConfirmationProgress> {
  const { ids } = await requirePair(actor, refs, 'read');
  return progressOf(await findComparison(ids));
}

/** Has the workers confirm a comparison's flips, both ways. */
export async function queueConfirmation(actor: Actor, refs: Sides<string>): Promise<ConfirmationProgress> {
  const pair = await loadPair(actor, refs, 'change');
  const obstacle = confirmationObstacle(pair, false);
  if (obstacle) throw new SkillgaugeError('conflict', obstacle.message);
  await saveComparison(pair.ids, { queued: true });
  await enqueue('confirm', pair.ids).catch(async (error: unknown) => {
    await saveComparison(pair.ids, { queued: false });
    throw error;
  });
  return progressOf(await findComparison(pair.ids));
}

/** A worker's turn at it. When `shutdown` aborts, it goes back to the queue with the trials that it has. */
export async function workQueuedConfirmation(actor: Actor, ids: PairIds, shutdown: AbortSignal): Promise<void> {
  try {
    await compareRuns(actor, {
      baseline: ids.baseline_id,
      candidate: ids.candidate_id,
      confirm: 'both',
      signal: shutdown,
    });
  } finally {
    if (!shutdown.aborted) await saveComparison(ids, { queued: false });
  }
  shutdown.throwIfAborted();
}
