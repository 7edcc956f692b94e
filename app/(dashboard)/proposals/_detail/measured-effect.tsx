import type { ReactNode } from 'react';
import { VerdictBadge } from '@/components/comparison/verdict-badge';
import { VerdictBanner } from '@/components/comparison/verdict-banner';
import { Stat, Stats } from '@/components/ui/stat';
import { evidenceOf } from '@/core/comparisons/wording';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatDelta, formatPercentDelta, formatScore, plural } from '@/core/format/number';
import type { Effect, Figures, Proposal } from '@/core/proposals/proposal';
import { describeEffect, describeHeldOut } from '@/core/proposals/wording';

export function MeasuredEffect({ proposal, effect }: { proposal: Proposal; effect: Effect }): ReactNode {
  const { comparison, held_out, spent_usd, spent_tokens } = proposal;
  const move = (format: (value: number | null) => string, key: keyof Figures): ReactNode => (
    <span className="whitespace-nowrap max-sm:text-base">
      <span className="font-normal text-muted">{format(effect.baseline[key])} →</span> {format(effect.candidate[key])}
    </span>
  );
  return (
    <>
      <VerdictBanner
        verdict={effect.verdict}
        headline={describeEffect(effect, held_out)}
        actions={<VerdictBadge verdict={effect.verdict} title={comparison?.headline} />}
      >
        {comparison && <p className="empty:hidden">{evidenceOf(comparison)}</p>}
        <p>{describeHeldOut(proposal)}</p>
      </VerdictBanner>
      <Stats>
        <Stat
          label="Score"
          value={move(formatScore, 'score')}
          hint={`${formatDelta(comparison?.score_delta)} points`}
        />
        <Stat
          label="Prompts passed"
          value={move(formatCount, 'prompts_passed')}
          hint={`of ${formatCount(effect.prompts)}`}
        />
        <Stat label="Tokens" value={move(formatCount, 'tokens')} hint={formatPercentDelta(effect.token_delta_pct)} />
        <Stat
          label="Cost to write and test"
          value={formatUsd(spent_usd)}
          hint={spent_tokens !== null && plural(spent_tokens, 'token')}
        />
      </Stats>
    </>
  );
}
