import type { Base } from '@/adapters/git/changes';
import type { ExitCode } from '@/cli/output';
import type { TestSuite } from '@/cli/reporters/run-junit';
import type { Verdict } from '@/core/comparisons/comparison';
import type { RoutingFinding } from '@/services/check/confirm-routing';
import type { CheckedFinding } from '@/services/check/lint-change';
import type { CheckedSkill } from '@/services/check/plan-check';
import type { RoutingPrediction } from '@/services/check/predict-routing';

export interface FailingPrompt {
  id: string;
  text: string;
  cause: string | null;
}

export interface BenchmarkOutcome {
  /** The exit code that it alone would give. */
  code: ExitCode;
  /** The outcome in a sentence, or why there is none. Null for a sound benchmark that is unaffected. */
  summary: string | null;
  verdict: Verdict | null;
  run_id: string | null;
  score: number | null;
  replayed_calls: number;
  failing_prompts: FailingPrompt[];
  /** For the JUnit report alone. */
  suite: TestSuite | null;
}

export interface CheckedBenchmark extends BenchmarkOutcome {
  file: string;
  /** `not_run` is one that was due and could not start. */
  status: 'ran' | 'new' | 'unaffected' | 'not_run';
  passed: boolean;
  /** Why it was due. */
  reason: string | null;
  removed_prompts: number;
}

/** All that the reports of `check` are made from. */
export interface CheckReport {
  code: ExitCode;
  passed: boolean;
  /** Null if calls were made and none has a price. */
  spent_usd: number | null;
  replayed_calls: number;
  against: Base | null;
  benchmarks: CheckedBenchmark[];
  removed_benchmarks: string[];
  skills: CheckedSkill[];
  lint: CheckedFinding[];
  routing: { takeovers: RoutingFinding[]; alike: RoutingPrediction['alike'] };
}

export function failsLint({ severity, is_new }: CheckedFinding): boolean {
  return severity === 'error' && is_new;
}
