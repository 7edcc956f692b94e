import { EXIT, type ExitCode } from '@/cli/output';
import { comparisonExitCode } from '@/cli/reporters/comparison';
import type { Comparison } from '@/core/comparisons/comparison';
import type { RunListing } from '@/core/runs/run';
import { standingOf } from '@/core/runs/run-findings';
import type { RunResult } from './run-result';

/** A command's exit code, and the reason for it. */
export interface Gate {
  code: ExitCode;
  reason: string;
  /** The further agent or model that set it. */
  sibling?: RunListing;
}

function byThresholds(run: RunListing): Gate {
  return { code: run.passed ? EXIT.fine : EXIT.checkFailed, reason: `The run is ${standingOf(run)}.` };
}

export function verdictReason({ headline, evidence }: Comparison): string {
  return evidence ? `${headline} ${evidence}` : headline;
}

function byVerdict(comparison: Comparison | null): Gate {
  if (!comparison)
    return { code: EXIT.couldNotRun, reason: 'There is no verdict: the baseline has none of these prompts.' };
  const { baseline } = comparison;
  const reason =
    baseline.status === 'complete'
      ? verdictReason(comparison)
      : `There is no verdict: the baseline ${baseline.name} is ${baseline.status}.`;
  return { code: comparisonExitCode(comparison), reason };
}

/**
 * With `against`, the verdicts of the main run and of each further agent and model decide. Without, or where the other
 * side lacks an agent, that agent's own thresholds do.
 */
export function gateOf({ run, siblings, setups, comparison }: RunResult, against: boolean): Gate {
  const unfinished = [run, ...siblings].find(({ status }) => status !== 'complete');
  if (unfinished) return { code: EXIT.couldNotRun, reason: `The run ${unfinished.name} is ${standingOf(unfinished)}` };
  const further = setups.flatMap(({ run: sibling, must_pass, comparison: own }) => {
    const gate = against && own ? byVerdict(own) : must_pass && byThresholds(sibling);
    return gate ? { code: gate.code, reason: `On ${sibling.variant}: ${gate.reason}`, sibling } : [];
  });
  const main = against ? byVerdict(comparison) : byThresholds(run);
  return further.reduce<Gate>((worst, gate) => (gate.code > worst.code ? gate : worst), main);
}
