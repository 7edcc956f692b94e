import type { Benchmark } from '@/core/benchmarks/benchmark';
import type { Load } from '@/core/connectors/connector';

export const RUN_STATUSES = ['queued', 'running', 'complete', 'incomplete', 'cancelled'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** Only runs whose purpose is `benchmark` make up a history. `baseline` is the other side of `--against GIT_REF`. */
export const RUN_PURPOSES = ['benchmark', 'baseline', 'confirmation', 'candidate', 'draft'] as const;
export type RunPurpose = (typeof RUN_PURPOSES)[number];

/** Only an `executed` run has a spec. One that was `imported`, or `sent` with `--server`, is data and cannot be run. */
export type RunOrigin = 'executed' | 'imported' | 'sent';

/** Why a run is not complete. */
export const STOP_REASONS = ['budget', 'cancelled', 'interrupted', 'error'] as const;
export type StopReason = (typeof STOP_REASONS)[number];

export interface RunSkill {
  name: string;
  /** Null for a proposal's candidate, and for an imported line that gives no number. */
  version: number | null;
  /** Null where imported lines name a version that the team does not have. */
  version_id: string | null;
}

/** The commit from which a run's local programs start. */
export interface Revision {
  commit: string;
  /** What `--against` named. Without one it is the commit that the work tree held, which is used until it moves on. */
  ref?: string;
}

/** All that is needed to execute a run, on any machine. It holds the names of variables, never their values. */
export interface RunSpec {
  /** With the run's own model, trials, prompts, skills and connectors filled in. */
  benchmark: Benchmark;
  /** The file as it was written; null for a run that was derived from another. */
  text: string | null;
  /** Where the benchmark's own connectors start. */
  folder: string;
  /** Unset where no commit holds its programs, or it has none. */
  revision?: Revision;
  /** The stored version of each of `benchmark.skills`, in their order; empty for the baseline without skills. */
  skill_version_ids: string[];
}

export interface PlannedPrompt {
  id: string;
  text: string;
}

/** Figures that a run and each of its prompts have alike. Errored trials count in tokens and cost, and in nothing else. */
export interface TrialTotals {
  trials: number;
  trials_passed: number;
  trials_errored: number;
  assertions_passed: number;
  assertions_failed: number;
  total_tokens: number | null;
  /** Input tokens spent on tool definitions, and on everything else. The split is an estimate. */
  tool_schema_tokens: number | null;
  data_tokens: number | null;
  usage_estimated: boolean;
  /** The sum over priced trials; null if there is none. */
  cost_usd: number | null;
  /** Trials that used tokens and have no price. */
  unpriced: number;
}

export interface PromptSummary extends PlannedPrompt, TrialTotals {
  /** From 0 to 1, like a capture's. This and `passed` are null until a trial has been scored. */
  score: number | null;
  tool_score: number | null;
  passed: boolean | null;
  /** Some of its trials passed and some did not. */
  flaky: boolean;
}

export interface RunSummary extends TrialTotals {
  /** From 0 to 100; null until a trial has been scored. */
  score: number | null;
  /** 95%, from the spread between prompts; null with fewer than two. */
  score_interval: [number, number] | null;
  tool_score: number | null;
  /** The share of scored prompts that passed, from 0 to 1. */
  pass_rate: number | null;
  prompts_passed: number;
  prompts_failed: number;
  /** pass^1, pass^2 and so on: the chance that k trials of a prompt all pass. */
  pass_k: number[];
  tokens_per_assertion_passed: number | null;
  /** The agent's calls, replayed ones included. Null in a summary that an earlier version stored. */
  model_calls: number | null;
  /** Those that were given a recorded reply. They count in tokens and in `cost_usd`, and were not paid for. */
  replayed_calls: number;
  /** Their part of `cost_usd`. */
  replayed_cost_usd: number;
  /** The judge's replies that were reused. */
  replayed_verdicts: number;
}

/** A run as lists and histories show it. */
export interface RunListing extends RunSummary {
  id: string;
  name: string;
  team: string;
  project: string | null;
  benchmark_id: string | null;
  origin: RunOrigin;
  purpose: RunPurpose;
  /** Shared by the runs of one command, which also share one spending cap. */
  group_id: string | null;
  /** How this run differs from the first of its group, such as `no skills`; null for the first. */
  variant: string | null;
  status: RunStatus;
  stop_reason: StopReason | null;
  stop_message: string | null;
  /** Null while it is queued or running. */
  passed: boolean | null;
  pass_score: number;
  min_pass_rate: number;
  model: string | null;
  /** Null for a run that does not say, as an imported one. */
  agent: string | null;
  /** A coding client's, once the run has begun. */
  agent_version: string | null;
  skills: RunSkill[];
  /** How each of its connectors loads, by name. Empty for a run that does not say. */
  connector_loads: Record<string, Load>;
  /** With `trials`, its progress. Null for an imported run. */
  planned_trials: number | null;
  /** All that it paid for: `cost_usd` less the replayed calls, the judge and trials that were broken off. */
  spent_usd: number | null;
  /** Of the calls that have no price, which count against the cap by tokens. */
  unpriced_tokens: number;
  max_cost_usd: number | null;
  /** The run whose replies it was offered: its baseline, or for a baseline a stored run with the same pins. */
  replay_of: string | null;
  /** The run that it was compared with when it finished, and the outcome. */
  baseline_id: string | null;
  verdict: string | null;
  started_by: string | null;
  created_at: string;
  finished_at: string | null;
}

export interface Run extends RunListing {
  prompts: PromptSummary[];
}

export function isActive(status: RunStatus): boolean {
  return status === 'queued' || status === 'running';
}
