import type { Edit, EvidenceCapture, Proposal, Stage } from '@/core/proposals/proposal';
import { capUsed } from '@/core/runs/spend';
import type { MeterReading } from '@/core/runs/spending-meter';

export const LOOP_DEFAULTS = { target: 100, max_cost_usd: 5, max_rounds: 8, candidates: 1 } as const;

/** So many rounds in a row with nothing kept are a plateau. */
export const PATIENCE = 3;

export type LoopStopReason = 'target' | 'budget' | 'rounds' | 'plateau' | 'cancelled';

/** An `interrupted` loop lost its process. It and a `failed` one can be resumed. */
export type LoopStatus = 'queued' | 'running' | 'interrupted' | 'failed' | 'finished';

/** A version on the training and validation prompts. The test prompts have no say until the end. */
export interface LoopPoint {
  /** From 0 to 100. */
  score: number | null;
  /** For one trial of each prompt. */
  tokens: number | null;
}

export interface LoopCandidate {
  round: number;
  /** `outdone` passed its tests, and another of its round did better. */
  status: 'testing' | 'kept' | 'outdone' | 'discarded';
  reason: string | null;
  rationale: string;
  edits: Edit[];
  evidence: EvidenceCapture[];
  /** Null if its edits were refused. */
  version_id: string | null;
  /** Null if it never ran. Prompts that it did not get to count as they did before it. */
  point: (LoopPoint & { partial: boolean }) | null;
  /** The kinds of call that it was refused. */
  refused: string[];
}

export interface LoopListing extends MeterReading {
  id: string;
  team: string;
  /** Null until the first run has shown which skill the failures point to. */
  skill: string | null;
  model: string;
  benchmark_id: string | null;
  /** The run of the skill as it was, whose spec every candidate is tested on. */
  run_id: string;
  status: LoopStatus;
  stage: Stage | null;
  stop_reason: LoopStopReason | null;
  /** Why it failed, or what else there is to say of its end. */
  message: string | null;
  /** How many have begun. */
  rounds: number;
  target: number;
  max_rounds: number;
  max_cost_usd: number;
  max_tokens: number;
  start: LoopPoint | null;
  best: LoopPoint | null;
  proposal_id: string | null;
  created_by: string;
  created_at: string;
}

export interface Loop extends LoopListing {
  history: LoopCandidate[];
  /** Null if no edit was kept. */
  proposal: Proposal | null;
}

export function isGoing(status: LoopStatus): boolean {
  return status === 'queued' || status === 'running';
}

type Budget = Pick<LoopListing, 'max_cost_usd' | 'max_tokens' | 'spent_usd' | 'unpriced_tokens'>;

/** From 0 to 1. Priced and unpriced calls draw on the same budget, each at its own rate. */
export function budgetUsed({ max_cost_usd, max_tokens, spent_usd, unpriced_tokens }: Budget): number {
  return capUsed({ spent_usd, unpriced_tokens }, max_tokens / max_cost_usd) / max_cost_usd;
}
