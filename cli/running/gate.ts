import { EXIT } from '@/cli/output';
import { comparisonExitCode } from '@/cli/reporters/comparison';
import { standingOf } from '@/core/benchmark/run-findings';
import type { RunResult } from './run-result';

/** A command's exit code, and the reason for it. */
export interface Gate {
  code: (typeof EXIT)[keyof typeof EXIT];
  reason: string;
}

/** With `against`, the verdict decides; without, the run's own thresholds do. */
export function gateOf({ run, siblings, comparison }: RunResult, against: boolean): Gate {
  const unfinished = [run, ...siblings].find(({ status }) => status !== 'complete');
  if (unfinished) return { code: EXIT.couldNotRun, reason: `The run ${unfinished.name} is ${standingOf(unfinished)}` };
  if (!against) return { code: run.passed ? EXIT.fine : EXIT.checkFailed, reason: `The run is ${standingOf(run)}.` };
  if (!comparison)
    return { code: EXIT.couldNotRun, reason: 'There is no verdict: the baseline has none of these prompts.' };
  const { baseline, headline } = comparison;
  const reason =
    baseline.status === 'complete'
      ? headline
      : `There is no verdict: the baseline ${baseline.name} is ${baseline.status}.`;
  return { code: comparisonExitCode(comparison), reason };
}
