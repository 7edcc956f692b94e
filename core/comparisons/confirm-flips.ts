import { bothSides, SIDES, type Side, type Sides } from '@/core/runs/sides';
import type { ConfirmationStop, ConfirmMode, FreshTrial } from './comparison';
import { type FlippedPrompt, judgeFlips } from './flip-rule';

export interface Batch {
  /** Without errored trials. */
  trials: FreshTrial[];
  /** Why some are missing. After an `error` the other prompts go on; anything else ends the confirmation. */
  stop: ConfirmationStop | null;
}

/** Runs one fresh trial of each of these prompts on one version. */
export type RunBatch = (side: Side, promptIds: string[]) => Promise<Batch>;

/** The flips that `mode` asks about and that fresh trials have not settled. */
export function openFlips(
  prompts: readonly FlippedPrompt[],
  mode: ConfirmMode,
  fresh: readonly FreshTrial[],
): string[] {
  const wanted = prompts.filter(({ flip }) =>
    mode === 'both' ? flip !== null : mode === 'regressions' && flip === 'newly_failing',
  );
  const outcomes = judgeFlips(wanted, fresh);
  return wanted.map(({ id }) => id).filter((id) => !outcomes.has(id));
}

/** How many more trials each prompt has had on `side` than on the other. */
function leadOf(side: Side, fresh: FreshTrial[]): Map<string, number> {
  const lead = new Map<string, number>();
  for (const trial of fresh)
    lead.set(trial.prompt_id, (lead.get(trial.prompt_id) ?? 0) + (trial.side === side ? 1 : -1));
  return lead;
}

/** By prompt id, the further trials that would settle the open flips if each showed again in every round. */
export function trialsToConfirm(
  prompts: readonly FlippedPrompt[],
  earlier: readonly FreshTrial[],
): Sides<Map<string, number>> {
  const flips = new Map(prompts.map(({ id, flip }) => [id, flip]));
  const trials = [...earlier];
  const due = bothSides(() => new Map<string, number>());
  for (;;) {
    const open = openFlips(prompts, 'both', trials);
    if (open.length === 0) return due;
    for (const { side, lead } of SIDES.map((side) => ({ side, lead: leadOf(side, trials) }))) {
      for (const prompt_id of open.filter((id) => (lead.get(id) ?? 0) <= 0)) {
        const passed = (side === 'candidate') === (flips.get(prompt_id) === 'newly_passing');
        trials.push({ side, prompt_id, capture_id: '', passed });
        due[side].set(prompt_id, (due[side].get(prompt_id) ?? 0) + 1);
      }
    }
  }
}

/** Adds rounds to the `earlier` ones until every flip is settled. Returns all fresh trials, and why it fell short if it did. */
export async function confirmFlips(
  prompts: readonly FlippedPrompt[],
  mode: ConfirmMode,
  earlier: readonly FreshTrial[],
  runBatch: RunBatch,
): Promise<Batch> {
  let trials = [...earlier];
  let stop: ConfirmationStop | null = null;
  const unserved = new Set<string>();
  // The versions take turns at going first, so that a provider or tool that drifts favours neither.
  for (const order: Side[] = ['candidate', 'baseline']; ; order.reverse()) {
    const open = openFlips(prompts, mode, trials).filter((id) => !unserved.has(id));
    if (open.length === 0) return { trials, stop };
    // A round that an earlier attempt left half done is finished, not begun again.
    const leads = order.map((side) => ({ side, lead: leadOf(side, trials) }));
    for (const { side, lead } of leads) {
      const due = open.filter((id) => !unserved.has(id) && (lead.get(id) ?? 0) <= 0);
      if (due.length === 0) continue;
      const batch = await runBatch(side, due);
      trials = trials.concat(batch.trials);
      stop = batch.stop ?? stop;
      if (stop && stop.reason !== 'error') return { trials, stop };
      const served = new Set(batch.trials.map(({ prompt_id }) => prompt_id));
      for (const id of due) if (!served.has(id)) unserved.add(id);
    }
  }
}
