import type { AssertionResult, ReplayedPart } from '@/core/records/capture';

/** One stored trial of one prompt, with its figures as if every call were live. Run scores and comparisons are computed from these alone. */
export interface TrialResult {
  capture_id: string;
  prompt_id: string;
  prompt_text: string;
  trial: number;
  model: string | null;
  /** The provider, a connector or the judge could not serve it, so it stays out of scores. */
  errored: boolean;
  /** Every assertion passed, and the trial did not end in an error. */
  passed: boolean;
  score: number;
  tool_score: number;
  untimed_score: number;
  assertions: AssertionResult[];
  /** Why it errored or failed, in one line. */
  failure: string | null;
  duration_ms: number | null;
  input_tokens: number | null;
  /** The part of `input_tokens` that went on tool definitions, as an estimate. */
  tool_schema_tokens: number | null;
  total_tokens: number | null;
  usage_estimated: boolean;
  cost_usd: number | null;
  /** What it would have cost with a cold cache. */
  uncached_cost_usd: number | null;
  model_calls?: number;
  /** The part of it that was not paid for, if any. */
  replayed?: { calls: number } & Pick<ReplayedPart, 'cost_usd' | 'verdicts' | 'reused'>;
}
