import { and, eq, gt, inArray, or, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { idWithoutWords } from '@/core/benchmarks/prompt-schema';
import { compareTrials } from '@/core/comparisons/compare-trials';
import type { ConfirmationStop, FreshTrial, TrialComparison } from '@/core/comparisons/comparison';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { trials } from '@/db/schema/trials';
import type { Permission } from '@/services/authorize';
import { getRunWithTrials, type RunWithTrials } from '@/services/runs/get-run';
import { requireRunRow } from '@/services/runs/run-rows';
import type { PairIds } from './comparison-rows';

export interface RunPair extends Sides<RunWithTrials> {
  ids: PairIds;
  /** As they stood before the trials were read. */
  revisions: Sides<number>;
  compare(fresh: FreshTrial[]): TrialComparison;
}

const REPLAYED_CACHE_USE = sql`${trials.replayed} @? '$.calls[*].usage ? (@.cache_read_tokens + @.cache_write_tokens > 0)'`;

async function usedCache(runIds: string[]): Promise<boolean> {
  const cached = or(gt(captures.cache_read_tokens, 0), gt(captures.cache_write_tokens, 0), REPLAYED_CACHE_USE);
  const found = await db()
    .select({ id: captures.id })
    .from(captures)
    .leftJoin(trials, eq(trials.capture_id, captures.id))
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

/** `refs` are ids or names. */
export async function loadPair(actor: Actor, refs: Sides<string>, permission: Permission = 'read'): Promise<RunPair> {
  const rows = {
    baseline: await requireRunRow(actor, refs.baseline, permission),
    candidate: await requireRunRow(actor, refs.candidate, permission),
  };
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
    ids: { baseline_id: rows.baseline.id, candidate_id: rows.candidate.id },
    revisions: bothSides((side) => rows[side].revision),
    compare: (fresh) => compareTrials(trials, { fresh, cache_used, repeatable }),
  };
}

/** Why a pair can get no fresh trials; null if it can. `guarded` says that a policy for tool calls was given. */
export function confirmationObstacle({ baseline, candidate }: RunPair, guarded: boolean): ConfirmationStop | null {
  if (baseline.run.team !== candidate.run.team) {
    return { reason: 'no_spec', message: 'The runs belong to two teams, and fresh trials are paid for by one.' };
  }
  for (const { name, origin, status, skills } of [baseline.run, candidate.run]) {
    if (origin !== 'executed') {
      return {
        reason: 'no_spec',
        message: `The run "${name}" was ${origin} as results only, so it cannot be run again.`,
      };
    }
    if (status !== 'complete') return { reason: 'incomplete', message: `The run "${name}" is ${status}.` };
    if (!guarded && skills.some(({ version }) => version === null)) {
      return {
        reason: 'unreviewed',
        message: `The run "${name}" tried an unapproved skill, which only its proposal may run.`,
      };
    }
  }
  return null;
}
