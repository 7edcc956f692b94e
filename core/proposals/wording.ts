import { formatUsd } from '@/core/format/money';
import { formatCompact, formatScore, formatShare, plural } from '@/core/format/number';
import type { MeterReading } from '@/core/runs/spending-meter';
import type { Conflict, Effect, ProposalListing, ProposalStatus, Stage } from './proposal';

export const STAGE_LABELS: Record<Stage, string> = {
  queued: 'Waiting for a worker',
  baseline: 'Running the current version',
  writing: 'Writing an edit from the traces',
  screening: 'Screening it on a small batch',
  validating: 'Validating it, and checking that nothing breaks',
  testing: 'Scoring it on the test prompts',
};

function describeTokens(change: number | null): string {
  if (change === null) return '';
  if (Math.abs(change) < 0.5) return ', with about as many tokens';
  return `, with ${formatShare(Math.round(Math.abs(change)) / 100)} ${change > 0 ? 'more' : 'fewer'} tokens`;
}

/** Such as "The score rises from 50.0 to 100.0 on 4 held-out prompts, with 3% more tokens." */
export function describeEffect({ baseline, candidate, prompts, token_delta_pct }: Effect, heldOut: boolean): string {
  const [from, to] = [formatScore(baseline.score), formatScore(candidate.score)];
  const direction = (candidate.score ?? 0) > (baseline.score ?? 0) ? 'rises' : 'falls';
  const move = from === to ? `stays at ${to}` : `${direction} from ${from} to ${to}`;
  return `The score ${move} on ${plural(prompts, heldOut ? 'held-out prompt' : 'prompt')}${describeTokens(token_delta_pct)}.`;
}

/** How far the figures can be trusted. */
export function describeHeldOut({ held_out, origin, status, effect, flags }: ProposalListing): string {
  if (flags.some(({ kind }) => kind === 'not_scored_on_test'))
    return 'Not held out: the loop picked the edit on these prompts, and stopped before its final test.';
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
