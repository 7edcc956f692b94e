import type { Actor } from '@/core/access/actor';
import type { FreshTrial } from '@/core/comparisons/comparison';
import type { Side } from '@/core/runs/sides';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { findComparison, saveComparison } from '@/services/comparisons/comparison-rows';
import { loadTrials } from '@/services/runs/load-trials';
import { inGroupOf, isMainRun, type RunRow, selectRuns } from '@/services/runs/run-rows';

// A verdict may rest on fresh trials. They travel with `--server`, so that the team's dashboard agrees with CI.

/** The main run of a run's group and its baseline, if that ran in the same group. */
async function pairOf(member: RunRow): Promise<{ baseline_id: string; candidate_id: string } | null> {
  const group = await selectRuns(inGroupOf(member));
  const main = group.find(isMainRun);
  const baseline = group.find((run) => run.id === main?.baseline_id);
  return main && baseline ? { baseline_id: baseline.id, candidate_id: main.id } : null;
}

/** On the sender: which side of its group's comparison a confirmation run gave fresh trials of. */
export async function confirmedSide(run: RunRow): Promise<Side | undefined> {
  const pair = run.purpose === 'confirmation' && (await pairOf(run));
  if (!pair) return undefined;
  const own = new Set((await loadTrials(run.id)).map(({ capture_id }) => capture_id));
  return (await findComparison(pair))?.fresh.find(({ capture_id }) => own.has(capture_id))?.side;
}

/** On the server: adds such a run's trials to its group's comparison, each once. */
export async function addConfirmation(actor: Actor, run: RunRow, side: Side): Promise<void> {
  const pair = await pairOf(run);
  if (!pair) return;
  const earlier = (await findComparison(pair))?.fresh ?? [];
  const known = new Set(earlier.map(({ capture_id }) => capture_id));
  const added = (await loadTrials(run.id))
    .filter(({ errored, capture_id }) => !errored && !known.has(capture_id))
    .map(({ prompt_id, capture_id, passed }): FreshTrial => ({ side, prompt_id, capture_id, passed }));
  if (added.length === 0) return;
  await saveComparison(pair, { fresh: [...earlier, ...added] });
  await compareRuns(actor, { baseline: pair.baseline_id, candidate: pair.candidate_id });
}
