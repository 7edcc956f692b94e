import { and, gt, inArray, or } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { idWithoutWords } from '@/core/benchmarks/prompt-schema';
import { compareTrials } from '@/core/comparisons/compare-trials';
import type { FreshTrial, TrialComparison } from '@/core/comparisons/comparison';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import type { Permission } from '@/services/authorize';
import { getRunWithTrials, type RunWithTrials } from '@/services/runs/get-run';
import { type RunRow, requireRunRow } from '@/services/runs/run-rows';
import type { PairIds } from './comparison-rows';

export interface RunPair extends Sides<RunWithTrials> {
  ids: PairIds;
  /** As they stood before the trials were read. */
  revisions: Sides<number>;
  compare(fresh: FreshTrial[]): TrialComparison;
}

/** `refs` are ids or names. */
async function requirePair(
  actor: Actor,
  refs: Sides<string>,
  permission: Permission,
): Promise<Sides<RunRow> & { ids: PairIds }> {
  const baseline = await requireRunRow(actor, refs.baseline, permission);
  const candidate = await requireRunRow(actor, refs.candidate, permission);
  return { baseline, candidate, ids: { baseline_id: baseline.id, candidate_id: candidate.id } };
}

async function usedCache(runIds: string[]): Promise<boolean> {
  const cached = or(gt(captures.cache_read_tokens, 0), gt(captures.cache_write_tokens, 0));
  const found = await db()
    .select({ id: captures.id })
    .from(captures)
    .where(and(inArray(captures.run_id, runIds), cached))
    .limit(1);
  return found.length > 0;
}

/** Retention turns an imported run's prompt ids that were made of words into hashes. They take the other run's ids. */
function withIdsOf(others: TrialResult[], trials: TrialResult[]): TrialResult[] {
  if (trials.some(({ prompt_text }) => prompt_text !== '')) return trials;
  const worded = new Map(others.map(({ prompt_id }) => [idWithoutWords(prompt_id), prompt_id]));
  return trials.map((trial) => ({ ...trial, prompt_id: worded.get(trial.prompt_id) ?? trial.prompt_id }));
}

export async function loadPair(actor: Actor, refs: Sides<string>, permission: Permission = 'read'): Promise<RunPair> {
  const rows = await requirePair(actor, refs, permission);
  const [baseline, candidate, cache_used] = await Promise.all([
    getRunWithTrials(actor, rows.baseline.id),
    getRunWithTrials(actor, rows.candidate.id),
    usedCache([rows.baseline.id, rows.candidate.id]),
  ]);
  const repeatable = baseline.run.origin === 'executed' && candidate.run.origin === 'executed';
  const trials = { baseline: baseline.trials, candidate: candidate.trials };
  if (!repeatable) {
    trials.baseline = withIdsOf(trials.candidate, trials.baseline);
    trials.candidate = withIdsOf(trials.baseline, trials.candidate);
  }
  return {
    baseline,
    candidate,
    ids: rows.ids,
    revisions: bothSides((side) => rows[side].revision),
    compare: (fresh) => compareTrials(trials, { fresh, cache_used, repeatable }),
  };
}
