import { EXIT } from '@/cli/output';
import { standingOf } from '@/core/benchmark/run-findings';
import type { RunResult } from './run-result';

/** A command's exit code, and the reason for it. */
export interface Gate {
  code: (typeof EXIT)[keyof typeof EXIT];
  reason: string;
}

/** With `against`, the verdict decides; without, the run's own thresholds do. */
export function gateOf({ run, siblings }: RunResult, against: boolean): Gate {
  const unfinished = [run, ...siblings].find(({ status }) => status !== 'complete');
  if (unfinished) return { code: EXIT.couldNotRun, reason: `The run ${unfinished.name} is ${standingOf(unfinished)}` };
  if (!against) return { code: run.passed ? EXIT.fine : EXIT.checkFailed, reason: `The run is ${standingOf(run)}.` };
  if (run.verdict === null)
    return {
      code: EXIT.couldNotRun,
      reason: 'There is no verdict: the baseline is incomplete, or shares no prompt with this run.',
    };
  const failed = run.verdict === 'regressed' || run.verdict === 'cost_regression';
  return { code: failed ? EXIT.checkFailed : EXIT.fine, reason: `The verdict is ${run.verdict}.` };
}
