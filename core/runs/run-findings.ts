import { formatCount, formatScore, formatShare, plural } from '@/core/format/number';
import { asText } from '@/core/json';
import type { AssertionResult } from '@/core/records/capture';
import type { PassCount } from './pass-count';
import type { RunListing } from './run';
import { ROUNDING } from './summarize-run';
import type { TrialResult } from './trial-result';

/** One assertion of a prompt, over all its scored trials. */
export interface AssertionTally extends PassCount {
  label: string;
  /** The first trial in which it failed. */
  failure: AssertionResult | null;
}

export function tallyAssertions(trials: readonly TrialResult[]): AssertionTally[] {
  const tallies = new Map<string, AssertionTally>();
  for (const { assertions } of trials.filter((trial) => !trial.errored)) {
    for (const [index, assertion] of assertions.entries()) {
      const label = assertion.label ?? assertion.type;
      const tally = tallies.get(`${index} ${label}`) ?? { label, passed: 0, trials: 0, failure: null };
      tallies.set(`${index} ${label}`, tally);
      tally.trials++;
      if (assertion.passed) tally.passed++;
      else tally.failure ??= assertion;
    }
  }
  return [...tallies.values()];
}

/** What went wrong in a prompt's trials that no assertion tells: an error, a failed tool call, running out of steps. */
export function otherFailures(trials: readonly TrialResult[]): string[] {
  const told = (trial: TrialResult): boolean =>
    !trial.errored &&
    trial.assertions.some(({ passed, label, type }) => passed === false && trial.failure?.includes(label ?? type));
  return [...new Set(trials.flatMap((trial) => (trial.failure === null || told(trial) ? [] : trial.failure)))];
}

/** That the judge saw only part of some of these trials, in a sentence; null if it saw each whole. */
export function cutEvidence(trials: readonly TrialResult[]): string | null {
  const notes = trials.flatMap(
    ({ assertions }) => asText(assertions.find(({ type, note }) => type === 'rubric' && note)?.note) ?? [],
  );
  if (notes.length === 0) return null;
  return `The judge saw only part of ${plural(notes.length, 'trial')}.${notes.length === 1 ? ` ${notes[0]}` : ''}`;
}

/** How a run stands, in a word and why: `passing`, or `failing: the score is under 80`. */
export function standingOf(run: RunListing): string {
  if (run.passed) return 'passing';
  if (run.status !== 'complete') return run.stop_message ? `${run.status}: ${run.stop_message}` : run.status;
  const reasons = [];
  if ((run.pass_rate ?? 0) < run.min_pass_rate - ROUNDING) {
    const prompts = `${formatCount(run.prompts_passed)} of ${formatCount(run.prompts_passed + run.prompts_failed)}`;
    reasons.push(`${prompts} prompts passed (${formatShare(run.min_pass_rate)} needed)`);
  }
  if ((run.score ?? 0) < run.pass_score - ROUNDING) reasons.push(`the score is under ${formatScore(run.pass_score)}`);
  return `failing: ${reasons.join('; ')}`;
}
