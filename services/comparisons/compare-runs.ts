import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { readCapture } from '@/core/captures/read-capture';
import { type ComparedRun, type Comparison, type ConfirmMode, isUnconfirmed } from '@/core/comparisons/comparison';
import { openFlips } from '@/core/comparisons/confirm-flips';
import { changedSkills, findDifferences, type Setup } from '@/core/comparisons/differences';
import { runRef } from '@/core/input-fields';
import type { Run } from '@/core/runs/run';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { RunWithTrials } from '@/services/runs/get-run';
import { loadTrialRecords } from '@/services/runs/load-trial-records';
import { loadSpec } from '@/services/runs/run-rows';
import { findComparison, progressOf } from './comparison-rows';
import { confirmationObstacle, loadPair } from './load-pair';
import type { ConfirmOptions } from './run-confirmation';
import { storeOutcome } from './store-outcome';

export const comparisonQuerySchema = z.object({ baseline: runRef, candidate: runRef });

export interface CompareRequest extends Sides<string>, ConfirmOptions {
  /** Runs fresh trials in this process before answering, which needs `change`. Stored ones count in any case. */
  confirm?: ConfirmMode;
}

function comparedRun(run: Run): ComparedRun {
  const { id, name, team, status, origin, model, agent, agent_version, skills, benchmark_id, created_at } = run;
  const { model_calls, replayed_calls, replayed_cost_usd, replayed_verdicts } = run;
  const replay = { model_calls, replayed_calls, replayed_cost_usd, replayed_verdicts };
  return { id, name, team, status, origin, model, agent, agent_version, skills, benchmark_id, created_at, ...replay };
}

/** `sampleId` is the capture whose request stands for the run's. */
async function loadSetup({ run, trials }: RunWithTrials, sampleId: string | undefined): Promise<Setup> {
  const [spec, records] = await Promise.all([
    run.origin === 'executed' ? loadSpec(run) : null,
    loadTrialRecords(sampleId === undefined ? [] : [{ capture_id: sampleId }]),
  ]);
  const [record] = records.values();
  const request = record ? (readCapture(record).exchanges[0]?.request ?? null) : null;
  const { model, agent, agent_version } = run;
  const without_skills = run.origin !== 'imported' && run.skills.length === 0;
  return { model, agent, agent_version, trials, without_skills, benchmark: spec?.benchmark ?? null, request };
}

/** Compares two runs, given by id or name. Runs that are unfinished or share no prompt are an answer, not an error. */
export async function compareRuns(actor: Actor, { confirm = 'none', ...request }: CompareRequest): Promise<Comparison> {
  const pair = await loadPair(actor, request, confirm === 'none' ? 'read' : 'change');
  const obstacle = confirmationObstacle(pair, request.refuse !== undefined);
  let stored = await findComparison(pair.ids);
  let result = pair.compare(stored?.fresh ?? []);
  if (!obstacle && openFlips(result.prompts, confirm, stored?.fresh ?? []).length > 0) {
    // Loaded only here, so that reading a comparison does not load the model and tool clients.
    const { runConfirmation } = await import('./run-confirmation');
    await runConfirmation(actor, pair.ids, result.prompts, confirm, request);
    stored = await findComparison(pair.ids);
    result = pair.compare(stored?.fresh ?? []);
  }

  const [sample] = result.prompts;
  const [baseline, candidate] = await Promise.all([
    loadSetup(pair.baseline, sample?.baseline.capture_id),
    loadSetup(pair.candidate, sample?.candidate.capture_id),
    storeOutcome(pair, stored, result),
  ]);
  const skills = changedSkills(bothSides((side) => pair[side].run.skills));
  const progress = progressOf(stored);
  const open = result.prompts.some(isUnconfirmed);
  return {
    ...bothSides((side) => comparedRun(pair[side].run)),
    ...result,
    skills,
    differences: findDifferences({ baseline, candidate }, skills, result.prompts),
    confirmation: { ...progress, stop: open ? (obstacle ?? progress.stop) : null, possible: open && !obstacle },
  };
}
