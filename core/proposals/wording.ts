import { sum } from '@/core/arithmetic';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatScore, formatShare, plural } from '@/core/format/number';
import type { Side } from '@/core/runs/sides';
import type { MeterReading } from '@/core/runs/spending-meter';
import type { Conflict, Effect, FixSource, MomentResult, ProposalListing, ProposalStatus, Stage } from './proposal';

export const STAGE_LABELS: Record<Stage, string> = {
  queued: 'Waiting for a worker',
  baseline: 'Running the current version',
  writing: 'Writing an edit from the traces',
  screening: 'Screening it on a small batch',
  validating: 'Validating it, and checking that nothing breaks',
  testing: 'Scoring it on the test prompts',
  benchmark: "Checking it on the skill's own benchmark",
};

function describeTokens(change: number | null): string {
  if (change === null) return '';
  if (Math.abs(change) < 0.5) return ', with about as many tokens';
  return `, with ${formatShare(Math.round(Math.abs(change)) / 100)} ${change > 0 ? 'more' : 'fewer'} tokens`;
}

/** Such as `the recurring correction “wrong branch”`. */
export function describeSource({ kind, title }: FixSource): string {
  const what = kind === 'failure' ? 'failure' : 'recurring correction';
  return title === null ? `a ${what} whose words are no longer kept` : `the ${what} “${title}”`;
}

/** The moments that a proposal's figures come from: the held-out ones, if its test reached any. */
export function reportedMoments({ moments = [] }: Effect, failing: boolean): MomentResult[] {
  const heldOut = failing && moments.some(({ held_out }) => held_out);
  return moments.filter((moment) => moment.failing === failing && (moment.held_out || !heldOut));
}

/** Such as "2 of 9". */
export function passedOf(moments: readonly MomentResult[], side: Side): string {
  return (['passed', 'trials'] as const)
    .map((key) => formatCount(sum(moments.map((moment) => moment[side][key]))))
    .join(' of ');
}

function describeMoments(effect: Effect, heldOut: boolean): string {
  const failing = reportedMoments(effect, true);
  const where = plural(failing.length, heldOut ? 'held-out moment' : 'moment');
  return `The next step avoids the mistake ${passedOf(failing, 'candidate')} times with the edit, and ${passedOf(failing, 'baseline')} without it, at ${where}.`;
}

/** What else was measured for a fix from real sessions, and what was not. Empty for any other. */
export function describeMomentTest({ effect, flags }: Pick<ProposalListing, 'effect' | 'flags'>): string[] {
  if (!effect?.moments) return [];
  const { benchmark } = effect;
  const passing = reportedMoments(effect, false);
  return [
    passing.length === 0
      ? 'No moment that went well was tried, so the moments say nothing of harm.'
      : `At ${plural(passing.length, 'moment')} that went well, it is right ${passedOf(passing, 'candidate')} times with the edit, and ${passedOf(passing, 'baseline')} without it.`,
    benchmark
      ? `On the skill's own ${benchmark.benchmarks > 1 ? 'benchmarks' : 'benchmark'}, ${formatCount(benchmark.candidate.prompts_passed)} of ${plural(benchmark.prompts, 'prompt')} pass with the edit, and ${formatCount(benchmark.baseline.prompts_passed)} without it.`
      : 'No benchmark of the skill was run, so harm to its other work could be missed.',
    'A test of moments is weaker than a full run: a model judged one step at a time, and no step was carried out.',
    ...(flags.some(({ kind }) => kind === 'script') ? ['It judged the changed script by reading it.'] : []),
  ];
}

/** Such as "The score rises from 50.0 to 100.0 on 4 held-out prompts, with 3% more tokens." */
export function describeEffect(effect: Effect, heldOut: boolean): string {
  if (effect.moments) return describeMoments(effect, heldOut);
  const { baseline, candidate, prompts, token_delta_pct } = effect;
  const [from, to] = [formatScore(baseline.score), formatScore(candidate.score)];
  const direction = (candidate.score ?? 0) > (baseline.score ?? 0) ? 'rises' : 'falls';
  const move = from === to ? `stays at ${to}` : `${direction} from ${from} to ${to}`;
  return `The score ${move} on ${plural(prompts, heldOut ? 'held-out prompt' : 'prompt')}${describeTokens(token_delta_pct)}.`;
}

/** How far the figures can be trusted. */
export function describeHeldOut({ held_out, origin, status, effect, flags }: ProposalListing): string {
  if (flags.some(({ kind }) => kind === 'not_scored_on_test'))
    return 'Not held out: the loop picked the edit on these prompts, and stopped before its final test.';
  if (effect?.moments && origin !== 'edited') {
    if (held_out) return 'Held out: the proposer never saw the sessions that these figures come from.';
    if (status === 'discarded') return 'Not held out: these are the moments that the proposer read.';
    return 'Not held out: the failing moments are all of one session, too few to set any aside. The proposer read them, so the gain may not carry over.';
  }
  if (held_out) return 'Held out: the proposer never saw the prompts that these figures come from.';
  if (origin === 'routing') return 'Not held out: a routing check, which reads every prompt, led to it.';
  if (origin === 'edited') return 'Not held out: it was edited by a person, who can read every prompt.';
  if (status === 'discarded' && effect?.stage !== 'testing')
    return 'Not held out: these are prompts that the proposer could learn from.';
  if (effect?.stage === 'testing')
    return 'Not held out: the benchmark has changed, and the proposer saw some of these prompts.';
  return 'Not held out: the benchmark has too few prompts to set some aside, so these are the ones that the proposer learned from, and the gain may not carry over. About 12 prompts are enough.';
}

/** The status in a word, which tells a cancel from a failure. */
export function statusWord(proposal: Pick<ProposalListing, 'status' | 'cancelled'>): ProposalStatus | 'cancelled' {
  return proposal.cancelled ? 'cancelled' : proposal.status;
}

/** Each side of a conflict under its name, for a terminal or an error message. */
export function describeConflicts(conflicts: readonly Conflict[]): string {
  const side = (name: string, text: string): string => `  ${name}:\n${(text || '(nothing)').replace(/^/gm, '    ')}`;
  return conflicts
    .map(({ file, line, current, proposed }) =>
      [`Conflict at ${file} line ${line}`, side('Current version', current), side('Proposal', proposed)].join('\n'),
    )
    .join('\n\n');
}

export function describeSpend({ spent_usd, spent_tokens }: Omit<MeterReading, 'unpriced_tokens'>): string {
  if (spent_tokens === null) return 'nothing';
  const tokens = formatCompact(spent_tokens);
  return spent_usd === null ? `${tokens} unpriced tokens` : `${formatUsd(spent_usd)}, ${tokens} tokens`;
}
