import type { RunListing, RunSkill } from '@/core/runs/run';
import { summarizeRun } from '@/core/runs/summarize-run';
import { trialResults } from './trial-results';

export function skillAt(version: number, name: string = 'guide'): RunSkill {
  return { name, version, version_id: `${name}-${version}` };
}

/** A complete, unpriced run of `guide` v1 in which two prompts of 1,000 tokens each pass. */
export function runListing(id: string, rest: Partial<RunListing> = {}): RunListing {
  return {
    ...summarizeRun(trialResults([1, 1])).summary,
    id,
    name: id,
    team: 'default',
    project: null,
    benchmark_id: 'benchmark',
    origin: 'executed',
    purpose: 'benchmark',
    group_id: null,
    variant: null,
    status: 'complete',
    stop_reason: null,
    stop_message: null,
    passed: true,
    pass_score: 80,
    min_pass_rate: 1,
    agent: 'builtin',
    agent_version: null,
    connector_loads: {},
    model: 'small',
    skills: [skillAt(1)],
    planned_trials: 2,
    spent_usd: null,
    unpriced_tokens: 0,
    max_cost_usd: null,
    replay_of: null,
    baseline_id: null,
    verdict: null,
    started_by: null,
    created_at: '2026-08-04T10:00:00.000Z',
    finished_at: null,
    ...rest,
  };
}
