import type { FixTarget } from '@/core/benchmarks/from-captures/moment-benchmark';
import type { PromptChange, TrialComparison, Verdict } from '@/core/comparisons/comparison';
import type { PassCount } from '@/core/runs/pass-count';
import type { Sides } from '@/core/runs/sides';
import type { Recurrence } from './recurrence';

/** `preparing` until it has been tested. `failed` could not be made or tested, which says nothing of its worth. */
export const PROPOSAL_STATUSES = [
  'preparing',
  'pending',
  'approved',
  'rejected',
  'discarded',
  'stale',
  'failed',
] as const;
export type ProposalStatus = (typeof PROPOSAL_STATUSES)[number];

export const STAGES = ['queued', 'baseline', 'writing', 'screening', 'validating', 'testing', 'benchmark'] as const;
export type Stage = (typeof STAGES)[number];

/** `tokens` means the same results for fewer tokens. */
export const OBJECTIVES = ['score', 'tokens'] as const;
export type Objective = (typeof OBJECTIVES)[number];

/**
 * Where its text came from: the proposer, a reviewer's edit of another proposal, another's edits on a newer base, or a
 * routing conflict, for which no model writes it.
 */
export type ProposalOrigin = 'model' | 'edited' | 'rebased' | 'routing';

export interface Edit {
  /** Relative to the skill's folder. Unset for SKILL.md. */
  file?: string;
  /** Matches exactly once, or is empty to append or create. */
  find: string;
  replace: string;
}

/** Lines that both the proposal and the skill's current version have changed, each in its own way. */
export interface Conflict {
  file: string;
  /** Where they begin in the current version, from 1. */
  line: number;
  base: string;
  current: string;
  proposed: string;
}

/** The `reason` of a proposal that is `failed` only because a person stopped it. */
export const CANCELLED = 'It was cancelled.';

/** Something for the reviewer to look at. It does not keep a proposal from being approved. */
export interface Flag {
  kind:
    | 'script'
    | 'new_host'
    | 'new_command'
    | 'new_variable'
    | 'hidden_text'
    | 'copied_text'
    | 'planted_instruction'
    | 'expected_answer'
    | 'refused_call'
    | 'no_held_out_gain'
    | 'not_scored_on_test'
    | 'cost_growth';
  message: string;
}

/** A capture that the proposer was shown. */
export interface EvidenceCapture {
  capture_id: string;
  prompt_id: string;
  prompt_text: string;
  /** Null for one that was shown as an example of success. */
  failure: string | null;
}

/** One version's figures on the prompts that were measured, for one trial of each. */
export interface Figures {
  /** From 0 to 100. */
  score: number | null;
  prompts_passed: number;
  assertions_passed: number;
  tokens: number | null;
}

export interface ChangedPrompt {
  id: string;
  text: string;
  change: PromptChange;
  held_out: boolean;
  capture_ids: Sides<string>;
}

/** How often each version's next step passed at one moment of a real session. */
export interface MomentResult extends Sides<PassCount & { capture_id: string }> {
  id: string;
  /** The recorded step was a mistake. */
  failing: boolean;
  held_out: boolean;
}

/** How a fix from real sessions did on the skill's own benchmarks, taken together. */
export interface BenchmarkEffect extends Sides<Figures> {
  /** The run that it was measured against; of several, the first. */
  run_id: string;
  benchmarks: number;
  verdict: Verdict;
  prompts: number;
}

/** The failure group or the recurring correction that a proposal is for. */
export interface FixSource extends FixTarget {
  /** Null once its words are no longer kept. */
  title: string | null;
  /** What the person had asked, the step that the agent really took, and the error or the correction that followed. */
  moments: { id: string; capture_id: string; asked: string; step: string; mistake: string | null }[];
  /** Null until the proposal is approved. */
  recurrence: Recurrence | null;
}

/** What the last stage that a candidate reached measured. */
export interface Effect extends Sides<Figures> {
  stage: Stage;
  verdict: Verdict;
  prompts: number;
  token_delta_pct: number | null;
  /** The prompts that flipped, at any stage. */
  changed: ChangedPrompt[];
  /** Set where the prompts are moments of real sessions: each of them, at any stage. */
  moments?: MomentResult[];
  benchmark?: BenchmarkEffect;
}

export interface ProposalListing {
  id: string;
  team: string;
  skill: string;
  base_version: number;
  status: ProposalStatus;
  /** It is `failed` because a person stopped it. */
  cancelled: boolean;
  /** Null unless it is `preparing`. */
  stage: Stage | null;
  objective: Objective;
  origin: ProposalOrigin;
  /** True only if `effect` and `comparison` come from prompts that the proposer never saw. */
  held_out: boolean;
  rationale: string;
  /** Why it was discarded or rejected, or why it failed. */
  reason: string | null;
  flags: Flag[];
  effect: Effect | null;
  run_id: string;
  /** The proposal that it was edited, rebased or tested again from. */
  parent_id: string | null;
  /** The agent's model, on which it was measured. */
  model: string;
  proposer_model: string;
  /** Every call made for it: the proposer's, the agent's and the judge's. */
  spent_usd: number | null;
  spent_tokens: number | null;
  max_cost_usd: number | null;
  created_by: string;
  created_at: string;
  decided_by: string | null;
  decided_at: string | null;
  approved_version: number | null;
  /** The file that approval wrote, or the skill's folder if it wrote several. Null if it wrote none. */
  written_path: string | null;
  /** The git branch that approval made in place of writing files, and its commit. */
  branch: string | null;
  commit: string | null;
}

export interface Proposal extends ProposalListing {
  /** A unified patch for the skill's folder. Empty if the edits were refused. */
  diff: string;
  /** The paths of the files that it changes or adds, within the skill's folder. */
  files: string[];
  edits: Edit[];
  /** Null if the candidate never ran. */
  comparison: TrialComparison | null;
  evidence: EvidenceCapture[];
  /** Null unless it was made from real sessions. */
  source: FixSource | null;
  /** What keeps a `stale` one from being rebased. */
  conflicts: Conflict[];
  /** How far the stage's trials have come. */
  progress: { trials: number; planned_trials: number } | null;
}

/** For tables and buttons, whose data goes to the browser whole: an edit can flip thousands of prompts. */
export function withoutPrompts(proposal: ProposalListing): ProposalListing {
  return { ...proposal, effect: proposal.effect && { ...proposal.effect, changed: [] } };
}
