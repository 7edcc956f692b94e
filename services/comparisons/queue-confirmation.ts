import { and, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { ConfirmationProgress } from '@/core/comparisons/comparison';
import { trialsToConfirm } from '@/core/comparisons/confirm-flips';
import { isDatabaseDown } from '@/core/database-errors';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { type CostPart, capToOffer, type Estimate } from '@/core/runs/estimate';
import { SIDES, type Sides } from '@/core/runs/sides';
import { db } from '@/db/client';
import { comparisons } from '@/db/schema/comparisons';
import { assertRepeatable } from '@/services/runs/create-run';
import { estimateTrials, type PlannedTrials } from '@/services/runs/estimate-cost';
import { plannedLike } from '@/services/runs/estimate-start';
import { limitsSchema } from '@/services/runs/queue-again';
import { requireRunRow } from '@/services/runs/run-rows';
import { budgetLeft } from '@/services/runs/run-variant';
import { isPaused, notPaused, pausedKey, unpause } from '@/services/tasks/paused';
import { enqueue } from '@/services/tasks/queue/enqueue';
import { compareRuns } from './compare-runs';
import { findComparison, type PairIds, progressOf, saveComparison } from './comparison-rows';
import { confirmationObstacle, loadPair } from './load-pair';

/** For `queueConfirmation`: the rounds that the open flips need if each of them shows again every time. */
export async function estimateConfirmation(actor: Actor, refs: Sides<string>): Promise<Estimate> {
  const pair = await loadPair(actor, refs, 'change');
  const fresh = (await findComparison(pair.ids))?.fresh ?? [];
  const due = trialsToConfirm(pair.compare(fresh).prompts, fresh);
  const planned: PlannedTrials[] = [];
  for (const side of SIDES) {
    const run = await requireRunRow(actor, pair[side].run.id);
    planned.push({ ...(await plannedLike(run, `The ${side}`)), counts: due[side] });
  }
  const { id, benchmark_id, max_cost_usd } = pair.candidate.run;
  const parts = await estimateTrials(actor, benchmark_id, planned);
  const notes = ['A prompt that passes only now and then can take more rounds, or fewer.'];
  return { parts, notes, cap_usd: max_cost_usd === null ? null : await capFor(actor, id, parts), spent_usd: 0 };
}

/** Room for twice the estimate, or what the run's own cap has left if that is more. */
async function capFor(actor: Actor, runId: string, parts: CostPart[]): Promise<number> {
  const left = Math.floor(100 * ((await budgetLeft(actor, runId)) ?? 0)) / 100;
  return Math.max(left, capToOffer(parts, 0, 0) || 1);
}

/** Has the workers confirm a comparison's flips, both ways: under `cap`, or else with what the candidate's has left. */
export async function queueConfirmation(
  actor: Actor,
  refs: Sides<string>,
  cap?: number,
): Promise<ConfirmationProgress> {
  const pair = await loadPair(actor, refs, 'change');
  const obstacle = confirmationObstacle(pair, false);
  if (obstacle) throw new SkillgaugeError('conflict', obstacle.message);
  const own = parseInput(limitsSchema, { max_cost_usd: cap }).max_cost_usd;
  if (own === undefined && (await budgetLeft(actor, pair.ids.candidate_id)) === 0) {
    throw new SkillgaugeError(
      'invalid',
      "The run's spending cap is used up, so give the fresh trials one of their own.",
    );
  }
  const spent = (await findComparison(pair.ids))?.spent_usd ?? 0;
  for (const id of [pair.ids.baseline_id, pair.ids.candidate_id]) await assertRepeatable(actor, id);
  await saveComparison(pair.ids, { queued: true, max_cost_usd: own === undefined ? null : spent + own });
  await unpause(pausedKey('confirmation', pair.ids.baseline_id, pair.ids.candidate_id));
  await enqueue('confirm', pair.ids);
  return progressOf(await findComparison(pair.ids));
}

export function queuedConfirmations(): Promise<PairIds[]> {
  const { baseline_id, candidate_id, queued } = comparisons;
  return db()
    .select({ baseline_id, candidate_id })
    .from(comparisons)
    .where(and(eq(queued, true), notPaused('confirmation', baseline_id, candidate_id)));
}

/** A worker's turn at it. When `shutdown` aborts, it goes back to the queue with the trials that it has. */
export async function workQueuedConfirmation(actor: Actor, ids: PairIds, shutdown: AbortSignal): Promise<void> {
  if (await isPaused('confirmation', ids.baseline_id, ids.candidate_id)) return;
  const stored = await findComparison(ids);
  if (!stored?.queued) return;
  const max_cost_usd = stored.max_cost_usd === null ? undefined : stored.max_cost_usd - (stored.spent_usd ?? 0);
  const pair = { baseline: ids.baseline_id, candidate: ids.candidate_id };
  await compareRuns(actor, { ...pair, confirm: 'both', max_cost_usd, signal: shutdown }).catch(
    async (error: unknown) => {
      if (!shutdown.aborted && !isDatabaseDown(error)) await saveComparison(ids, { queued: false });
      throw error;
    },
  );
  shutdown.throwIfAborted();
  await saveComparison(ids, { queued: false });
}
