import type { PassCount } from '@/core/runs/pass-count';
import type { RunListing, RunSkill } from '@/core/runs/run';
import type { Side, Sides } from '@/core/runs/sides';

export const VERDICTS = [
  'regressed',
  'cost_regression',
  'acceptable',
  'improved',
  'unchanged',
  'inconclusive',
] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Which flipped prompts get fresh trials: none, the newly failing, or the newly passing too. */
export type ConfirmMode = 'none' | 'regressions' | 'both';

export type Flip = 'newly_failing' | 'newly_passing';

/** What fresh trials showed a flip to be. */
export type FlipOutcome = 'broken' | 'fixed' | 'flaky';

/** Most urgent first. `worse` and `better` moved by a point or more without flipping. */
export const PROMPT_CHANGES = [
  'broken',
  'newly_failing',
  'worse',
  'flaky',
  'fixed',
  'newly_passing',
  'better',
  'unchanged',
] as const;
export type PromptChange = (typeof PROMPT_CHANGES)[number];

export interface FreshTrial {
  side: Side;
  prompt_id: string;
  capture_id: string;
  passed: boolean;
}

export interface AssertionComparison extends Sides<PassCount | null> {
  label: string;
  change: Flip | 'worse' | 'better' | 'added' | 'removed' | 'unchanged';
  /** From a failing trial, the candidate's if it has one. */
  expected: string | null;
  actual: string | null;
}

export interface PromptSide extends PassCount {
  /** From 0 to 100, like every score in a comparison. */
  score: number;
  /** The mean over trials. */
  tokens: number | null;
  /** The trial to show beside the other run's: one that ended as most of its trials did. */
  capture_id: string;
  failure: string | null;
}

export interface PromptComparison extends Sides<PromptSide> {
  id: string;
  text: string;
  change: PromptChange;
  /** Stays set once fresh trials have settled `change`. */
  flip: Flip | null;
  score_delta: number;
  /** With every tool call counted as quick. */
  untimed_delta: number;
  assertions: AssertionComparison[];
  /** Null unless it has had fresh trials. */
  fresh: Sides<PassCount & { capture_ids: string[] }> | null;
}

export interface SideTotals {
  score: number | null;
  prompts_passed: number;
  /** For one trial of every shared prompt, so that runs with different numbers of trials compare. */
  tokens: number | null;
  cost_usd: number | null;
  uncached_cost_usd: number | null;
}

export interface ScoreChange {
  /** In points; null without a shared prompt. */
  score_delta: number | null;
  /** 95%. It leaves out 0 exactly when `score_p` is under 0.05. */
  score_interval: [number, number] | null;
  score_p: number | null;
  /** By the paired test; confirmed flips are in `prompts`. */
  score_established: boolean;
  /** The score moved by a point or more, and would not have without tool durations. */
  timing_only: boolean;
}

export interface UsageChange {
  token_delta_pct: number | null;
  /** At uncached prices; null where either run is unpriced. */
  cost_delta_pct: number | null;
  /** As paid, cache discounts included. It plays no part in the verdict. */
  billed_delta_pct: number | null;
  /** `cost_delta_pct`, or else `token_delta_pct`. */
  growth_pct: number | null;
  growth_basis: 'cost' | 'tokens';
  /** From reported usage alone. */
  growth_p: number | null;
  /** A growth or a saving of over 10%. */
  growth_established: boolean;
  usage_estimated: boolean;
  /** Growth passes 10% only if estimated usage is counted. */
  estimate_only: boolean;
}

/** All that follows from two lists of trials. */
export interface TrialComparison extends ScoreChange, UsageChange {
  verdict: Verdict;
  /** One plain sentence that states the verdict. */
  headline: string;
  /** The trials or the test that decided it. Null where nothing is established. */
  evidence: string | null;
  /** For `inconclusive`: the verdict if what was measured held up, unless the figures disagree, and what would settle it. */
  leans_to: Verdict | null;
  advice: string | null;
  suggested_trials: number | null;
  /** Points gained per percent of token growth; null unless tokens grew. */
  efficiency: number | null;
  totals: Sides<SideTotals>;
  /** The shared prompts, in the order of PROMPT_CHANGES. */
  prompts: PromptComparison[];
  /** Prompts that play no part. An `errored` one is in both runs, with no scored trial in one of them. */
  left_out: Array<{ id: string; text: string; reason: 'only_in_baseline' | 'only_in_candidate' | 'errored' }>;
}

export interface Difference extends Sides<string | null> {
  kind: 'skill' | 'agent' | 'model' | 'files' | 'system_prompt' | 'tools' | 'assertions' | 'prompts' | 'setting';
  /** One line. `baseline` and `candidate` hold the two values, where they can be shown. */
  summary: string;
}

export interface SkillChange extends Sides<RunSkill | null> {
  name: string;
}

/** Why flips are left unconfirmed although fresh trials were wanted, or cannot be had. */
export interface ConfirmationStop {
  reason: 'budget' | 'error' | 'cancelled' | 'interrupted' | 'no_spec' | 'unreviewed' | 'incomplete';
  message: string;
}

export interface ConfirmationProgress {
  status: 'idle' | 'queued' | 'running';
  /** Fresh trials so far, on both versions together. */
  trials: number;
  spent_usd: number | null;
  stop: ConfirmationStop | null;
}

export type ComparedRun = Pick<
  RunListing,
  | 'id'
  | 'name'
  | 'team'
  | 'status'
  | 'origin'
  | 'model'
  | 'agent'
  | 'agent_version'
  | 'skills'
  | 'benchmark_id'
  | 'created_at'
  | 'model_calls'
  | 'replayed_calls'
  | 'replayed_cost_usd'
  | 'replayed_verdicts'
>;

export interface Comparison extends TrialComparison, Sides<ComparedRun> {
  /** The skills whose version differs. They are among `differences` too. */
  skills: SkillChange[];
  differences: Difference[];
  /** `possible`: some flip is unconfirmed, and both runs can be run again. */
  confirmation: ConfirmationProgress & { possible: boolean };
}

/** What a history shows of a comparison. */
export interface ComparisonOutcome
  extends Pick<
    TrialComparison,
    | 'verdict'
    | 'leans_to'
    | 'headline'
    | 'evidence'
    | 'score_delta'
    | 'score_interval'
    | 'token_delta_pct'
    | 'cost_delta_pct'
  > {
  baseline_id: string;
  shared_prompts: number;
  /** The prompts that newly fail, and that fresh trials have not settled. */
  newly_failing: number;
}

/** Sorts in the order of `PROMPT_CHANGES`. */
export function byChange(a: { change: PromptChange }, b: { change: PromptChange }): number {
  return PROMPT_CHANGES.indexOf(a.change) - PROMPT_CHANGES.indexOf(b.change);
}

/** Whether the verdict should fail a check. */
export function isRegression(verdict: Verdict): boolean {
  return verdict === 'regressed' || verdict === 'cost_regression';
}

export function isUnconfirmed({ change, flip }: Pick<PromptComparison, 'change' | 'flip'>): boolean {
  return change === flip;
}
