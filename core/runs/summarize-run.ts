import { known, mean, sum } from '@/core/arithmetic';
import { groupBy } from '@/core/group-by';
import { toPico, toUsd } from '@/core/prices/money';
import { mostlyPassed, passCountOf } from './pass-count';
import {
  isActive,
  type PlannedPrompt,
  type PromptSummary,
  type RunListing,
  type RunSummary,
  type TrialTotals,
} from './run';
import type { TrialResult } from './trial-result';

const LARGEST_K = 10;

/** A mean of thirds that should be exactly 80 can come out a hair below it. */
export const ROUNDING = 1e-9;

function sumOfKnown(values: ReadonlyArray<number | null>): number | null {
  const given = known(values);
  return given.length > 0 ? sum(given) : null;
}

function sumUsd(amounts: readonly number[]): number {
  return toUsd(amounts.reduce((total, usd) => total + toPico(usd), 0n));
}

function totalsOf(trials: readonly TrialResult[]): TrialTotals {
  const scored = trials.filter((trial) => !trial.errored);
  const assertions = scored.flatMap((trial) => trial.assertions);
  const costs = known(trials.map((trial) => trial.cost_usd));
  const input = sumOfKnown(trials.map((trial) => trial.input_tokens));
  const schemas = sumOfKnown(trials.map((trial) => trial.tool_schema_tokens));
  return {
    trials: trials.length,
    trials_passed: scored.filter((trial) => trial.passed).length,
    trials_errored: trials.length - scored.length,
    assertions_passed: assertions.filter(({ passed }) => passed === true).length,
    assertions_failed: assertions.filter(({ passed }) => passed === false).length,
    total_tokens: sumOfKnown(trials.map((trial) => trial.total_tokens)),
    tool_schema_tokens: schemas,
    data_tokens: input === null || schemas === null ? null : input - schemas,
    usage_estimated: trials.some((trial) => trial.usage_estimated),
    cost_usd: costs.length > 0 ? sumUsd(costs) : null,
    unpriced: trials.filter((trial) => trial.cost_usd === null && trial.total_tokens !== null).length,
  };
}

function summarizePrompt({ id, text }: PlannedPrompt, trials: readonly TrialResult[]): PromptSummary {
  const scored = trials.filter((trial) => !trial.errored);
  const totals = totalsOf(trials);
  return {
    id,
    text,
    score: mean(scored.map((trial) => trial.score)),
    passed: scored.length > 0 ? mostlyPassed(passCountOf(scored)) : null,
    tool_score: mean(scored.map((trial) => trial.tool_score)),
    flaky: totals.trials_passed > 0 && totals.trials_passed < scored.length,
    ...totals,
  };
}

/** The mean over prompts of C(passes, k) / C(trials, k), for each k that every prompt has enough trials for. */
function passK(prompts: readonly PromptSummary[]): number[] {
  const counts = prompts.map((prompt) => ({
    passes: prompt.trials_passed,
    scored: prompt.trials - prompt.trials_errored,
    chance: 1,
  }));
  const figures: number[] = [];
  for (let drawn = 0; drawn < LARGEST_K && counts.length > 0 && counts.every(({ scored }) => scored > drawn); drawn++) {
    for (const count of counts) count.chance *= Math.max(0, count.passes - drawn) / (count.scored - drawn);
    figures.push(sum(counts.map(({ chance }) => chance)) / counts.length);
  }
  return figures;
}

/** The two-sided 95% point of Student's t, by its series in 1 / degrees: within 1% from two degrees of freedom on. */
function studentCritical(degrees: number): number {
  return sum([1.96, 2.3723, 2.8225, 2.5558, 1.5895].map((term, power) => term / degrees ** power));
}

/** Student's t interval, widened to allow for prompts that score 0 or 100 and that a sample this small could miss. */
function intervalOf(scores: readonly number[]): [number, number] | null {
  const centre = mean(scores);
  if (centre === null || scores.length < 2) return null;
  const variance = sum(scores.map((score) => (score - centre) ** 2)) / (scores.length - 1);
  const margin = studentCritical(scores.length - 1) * Math.sqrt(variance / scores.length);
  const unseen = 1 - 0.025 ** (1 / scores.length);
  return [
    Math.max(0, centre - Math.max(margin, unseen * centre)),
    Math.min(100, centre + Math.max(margin, unseen * (100 - centre))),
  ];
}

/** Prompts come in the order of `plan`, then in that of their first trial. */
export function summarizeRun(
  trials: readonly TrialResult[],
  plan: readonly PlannedPrompt[] = [],
): { summary: RunSummary; prompts: PromptSummary[] } {
  const byPrompt = groupBy(trials, (trial) => trial.prompt_id);
  const texts = new Map(plan.map(({ id, text }) => [id, text]));
  for (const { prompt_id, prompt_text } of trials) if (!texts.has(prompt_id)) texts.set(prompt_id, prompt_text);
  const prompts = [...texts].map(([id, text]) => summarizePrompt({ id, text }, byPrompt.get(id) ?? []));
  const scored = prompts.filter((prompt) => prompt.passed !== null);
  const scores = known(scored.map((prompt) => prompt.score)).map((score) => 100 * score);
  const passing = scored.filter((prompt) => prompt.passed).length;
  const totals = totalsOf(trials);
  const { total_tokens, assertions_passed } = totals;
  const summary: RunSummary = {
    score: mean(scores),
    score_interval: intervalOf(scores),
    tool_score: mean(known(scored.map((prompt) => prompt.tool_score)).map((score) => 100 * score)),
    pass_rate: scored.length > 0 ? passing / scored.length : null,
    prompts_passed: passing,
    prompts_failed: scored.length - passing,
    pass_k: passK(scored),
    tokens_per_assertion_passed:
      total_tokens !== null && assertions_passed > 0 ? total_tokens / assertions_passed : null,
    model_calls: sum(trials.map(({ model_calls = 0 }) => model_calls)),
    replayed_calls: sum(trials.map(({ replayed }) => replayed?.calls ?? 0)),
    replayed_cost_usd: sumUsd(trials.map(({ cost_usd, replayed }) => (cost_usd && replayed?.cost_usd) ?? 0)),
    replayed_verdicts: sum(trials.map(({ replayed }) => replayed?.verdicts ?? 0)),
    ...totals,
  };
  return { summary, prompts };
}

type Gate = Pick<RunListing, 'status' | 'score' | 'pass_rate' | 'pass_score' | 'min_pass_rate'>;

export function runPassed({ status, score, pass_rate, pass_score, min_pass_rate }: Gate): boolean | null {
  if (isActive(status)) return null;
  if (status !== 'complete' || score === null || pass_rate === null) return false;
  return pass_rate >= min_pass_rate - ROUNDING && score >= pass_score - ROUNDING;
}
