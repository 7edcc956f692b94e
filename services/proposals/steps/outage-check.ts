import { groupBy } from '@/core/group-by';
import {
  isUnreachable,
  neverServed,
  newErrors,
  Outage,
  PossibleOutage,
  type PromptCall,
  realCalls,
} from '@/core/proposals/outage';
import { trialsOn } from '@/core/proposals/splits';
import type { TrialResult } from '@/core/runs/trial-result';
import { loadActivity } from '@/services/runs/load-trial-records';
import { type Evaluation, evaluate } from './evaluate';
import type { StepContext } from './step-context';

/** How many prompts of each kind a check runs. */
const SAMPLE = 2;
/** Trials that meet one passing fault after another are given up after so many repeats. */
const MOST_REPEATS = 3;

type Version = Pick<Evaluation, 'version' | 'reviewed'>;

interface Batch {
  trials: readonly TrialResult[];
  calls: PromptCall[];
}

async function batchOf(context: StepContext, trials: readonly TrialResult[]): Promise<Batch> {
  return { trials, calls: realCalls(await loadActivity(trials), context.benchmark) };
}

async function runCheck(context: StepContext, evaluation: Evaluation): Promise<Batch> {
  return batchOf(context, await evaluate(context, { ...evaluation, series: 'check' }));
}

/** In a fixed order, so that a resumed loop picks the same ones. */
function promptsOf(items: readonly { prompt_id: string }[]): string[] {
  return [...new Set(items.map(({ prompt_id }) => prompt_id))].sort();
}

function replaced(trials: readonly TrialResult[], fresh: readonly TrialResult[]): TrialResult[] {
  const ids = new Set(promptsOf(fresh));
  return [...trials.filter(({ prompt_id }) => !ids.has(prompt_id)), ...fresh];
}

/** Prompts that the base passed by calling these services, with no error. Those of `batch` come first. */
function healthyPrompts(base: Batch, suspects: readonly PromptCall[], batch: Batch): string[] {
  const services = new Set(suspects.map(({ service }) => service));
  const troubled = new Set(
    promptsOf([...base.trials.filter(({ passed }) => !passed), ...base.calls.filter(({ error }) => error !== null)]),
  );
  const own = new Set(promptsOf(batch.trials));
  return promptsOf(base.calls.filter(({ service, prompt_id }) => services.has(service) && !troubled.has(prompt_id)))
    .sort((a, b) => Number(own.has(b)) - Number(own.has(a)))
    .slice(0, SAMPLE);
}

/** Runs the base version now, on prompts that it passed and on some of the suspects'. Throws if that shows an outage. */
async function assertUp(
  context: StepContext,
  base: Version & Batch,
  suspects: readonly PromptCall[],
  batch: Batch,
): Promise<Batch> {
  const healthy = healthyPrompts(base, suspects, batch);
  const prompts = new Set([...healthy, ...promptsOf(suspects).slice(0, SAMPLE)]);
  const { version, reviewed } = base;
  // One failed trial may be bad luck.
  const now = await runCheck(context, { version, reviewed, prompts, trials: healthy.length === 1 ? 2 : 1 });

  const suspected = new Set(suspects.map(({ error }) => error));
  const shared = newErrors(now.calls, base.calls).find(({ unavailable, error }) => unavailable || suspected.has(error));
  if (shared) throw new Outage(shared.service, `the version without the edit now gets "${shared.error}" from it`);
  // The batch may have been served before the outage began, so it counts only for services that the base does not call.
  const called = new Set(now.calls.map(({ service }) => service));
  const [dead] = neverServed([...now.calls, ...batch.calls.filter(({ service }) => !called.has(service))]).filter(
    ({ service }) => healthy.length > 0 || neverServed(batch.calls).some((call) => call.service === service),
  );
  if (dead && healthy.length === 0 && /\b50[01]\b/.test(dead.error ?? ''))
    throw new PossibleOutage(dead.service, dead.error);
  if (dead) throw new Outage(dead.service, `every call to it gets "${dead.error}"`);
  if (suspects[0] && healthy.length > 0 && !trialsOn(new Set(healthy), now.trials).some(({ passed }) => passed))
    throw new Outage(suspects[0].service, 'the version without the edit now fails prompts that it passed');
  return now;
}

/**
 * A version's trials, fit to measure edits against. Those that met an unavailable service are run again if it is back,
 * or its return would pass for an edit's gain. If it is plainly still down, no proposer is paid to fix that.
 */
export async function withoutOutage(
  context: StepContext,
  base: Version,
  trials: TrialResult[],
): Promise<TrialResult[]> {
  const stored = await batchOf(context, trials);
  const failed = new Set(promptsOf(trials.filter(({ passed }) => !passed)));
  const suspects = stored.calls.filter(({ unavailable, prompt_id }) => unavailable && failed.has(prompt_id));
  if (suspects.length === 0) return trials;
  // Where no call was ever served, the skill may be at fault, and only an edit can tell.
  const neverWorked = new Set(neverServed(stored.calls));
  const now = suspects.every((call) => neverWorked.has(call) && !isUnreachable(call))
    ? await runCheck(context, { ...base, prompts: promptsOf(suspects).slice(0, SAMPLE), trials: 1 })
    : await assertUp(context, { ...base, ...stored }, suspects, stored);
  if (now.calls.some(({ unavailable }) => unavailable)) return trials;
  const again = await runCheck(context, { ...base, prompts: promptsOf(suspects) });
  return replaced(trials, again.trials);
}

/** The calls of a batch that an outage could explain. One odd error among many trials is the agent's own. */
function suspectsIn(batch: Batch, base: Batch): PromptCall[] {
  const prompts = promptsOf(batch.trials).length;
  const errors = [...groupBy(newErrors(batch.calls, base.calls), ({ error }) => error).values()]
    .filter((calls) => calls[0]?.unavailable || promptsOf(calls).length >= Math.min(2, prompts))
    .flat();
  if (errors.length > 0) return errors;
  const dead = neverServed(batch.calls);
  if (dead.length > 0) return dead;
  // A service may be down without an error, as behind a maintenance page. Then no trial that calls it passes.
  const callers = new Set(promptsOf(batch.calls));
  const allFail = callers.size > 1 && !trialsOn(callers, batch.trials).some(({ passed }) => passed);
  return allFail ? batch.calls.map((call) => ({ ...call, error: null })) : [];
}

/**
 * An `evaluate` that tells an outage from a bad edit. Where trials meet errors that the base did not, the base runs at
 * that moment. If it suffers too, that is an `Outage`. If not, the trials are repeated: errors that come back are the
 * version's own, and otherwise an outage has just ended, and the new trials count.
 */
export function evaluatorFor(
  context: StepContext,
  baseline: Version,
  baselineTrials: readonly TrialResult[],
): (evaluation: Evaluation) => Promise<TrialResult[]> {
  let stored: Batch | undefined;
  const explained = new Set<string>();
  const failedBefore = new Set(promptsOf(baselineTrials.filter(({ passed }) => !passed)));

  return async (evaluation) => {
    const keyOf = ({ error }: PromptCall): string => `${evaluation.version.id} ${error}`;
    const isBase = evaluation.version.id === baseline.version.id;
    let trials = await evaluate(context, evaluation);
    let batch = await batchOf(context, trials);
    if (batch.calls.length === 0) return trials;
    stored ??= await batchOf(context, baselineTrials);

    for (let repeats = 0; ; repeats++) {
      const novel = new Set(newErrors(batch.calls, stored.calls));
      // It is no news that the base fails as it failed before.
      const isNews = (call: PromptCall): boolean => !isBase || novel.has(call) || !failedBefore.has(call.prompt_id);
      const suspects = suspectsIn(batch, stored).filter((call) => isNews(call) && !explained.has(keyOf(call)));
      const [first] = suspects;
      if (!first) return trials;
      if (repeats === MOST_REPEATS) throw new Outage(first.service, 'its errors come and go');
      await assertUp(context, { ...baseline, ...stored }, suspects, batch);

      const affected = promptsOf(suspects);
      const sample = await runCheck(context, { ...evaluation, prompts: affected.slice(0, SAMPLE) });
      const errors = new Set(suspects.map(({ error }) => error));
      const recurs = errors.has(null)
        ? !sample.trials.every(({ passed }) => passed)
        : sample.calls.some(({ error }) => errors.has(error));
      if (recurs) {
        for (const call of suspects) explained.add(keyOf(call));
        return trials;
      }
      const others = affected.slice(SAMPLE);
      const rest = others.length > 0 ? await runCheck(context, { ...evaluation, prompts: others }) : null;
      batch = { trials: [...sample.trials, ...(rest?.trials ?? [])], calls: [...sample.calls, ...(rest?.calls ?? [])] };
      trials = replaced(trials, batch.trials);
    }
  };
}
