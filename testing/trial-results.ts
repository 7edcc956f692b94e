import type { TrialResult } from '@/core/runs/trial-result';

/** An unpriced trial of 1,000 tokens that passes if its score is 1. */
export function trialResult(prompt_id: string, score: number, rest: Partial<TrialResult> = {}): TrialResult {
  return {
    capture_id: `${prompt_id}/${rest.trial ?? 1}`,
    prompt_id,
    prompt_text: `Prompt ${prompt_id}`,
    trial: 1,
    model: 'test-model',
    errored: false,
    passed: score === 1,
    score,
    tool_score: 1,
    untimed_score: score,
    assertions: [],
    failure: null,
    duration_ms: null,
    input_tokens: null,
    tool_schema_tokens: null,
    total_tokens: 1000,
    usage_estimated: false,
    cost_usd: null,
    uncached_cost_usd: null,
    ...rest,
  };
}

/** One trial of each of the prompts `p0`, `p1` and so on. */
export function trialResults(scores: number[], rest: Partial<TrialResult> = {}): TrialResult[] {
  return scores.map((score, index) => trialResult(`p${index}`, score, rest));
}
