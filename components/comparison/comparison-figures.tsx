import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Stat, Stats } from '@/components/ui/figures';
import type { SideTotals, TrialComparison } from '@/core/comparisons/comparison';
import { formatP, scoreTestOf, shownEfficiency } from '@/core/comparisons/wording';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatDelta, formatPercentDelta, formatScore } from '@/core/format/number';

/** Coloured only where the change is established, so that noise never looks like news. */
function Change({ text, gain }: { text: string; gain: number | null | false }): ReactNode {
  return <span className={clsx(gain && (gain > 0 ? 'text-good' : 'text-bad'))}>{text}</span>;
}

/** The change in score, tokens and cost over the shared prompts. Tokens and cost are for one trial of each. */
export function ComparisonFigures({ comparison }: { comparison: TrialComparison }): ReactNode {
  const { totals, prompts, score_delta, token_delta_pct, cost_delta_pct } = comparison;
  const { growth_established, growth_basis, growth_p, billed_delta_pct, usage_estimated } = comparison;
  const efficiency = shownEfficiency(comparison);
  const test = scoreTestOf(comparison);
  if (prompts.length === 0) return null;
  const both = (key: keyof SideTotals, format: (value: number | null) => string): string =>
    `${format(totals.baseline[key])} → ${format(totals.candidate[key])}`;
  const growth = (delta: number | null): ReactNode => (
    <Change text={formatPercentDelta(delta)} gain={growth_established && delta !== null && -delta} />
  );
  const chance = (basis: typeof growth_basis, delta: number | null): string | false =>
    basis === growth_basis && delta !== 0 && growth_p !== null && formatP(growth_p);
  const cached = cost_delta_pct !== null && billed_delta_pct !== cost_delta_pct;
  const flips = (flip: string): number => prompts.filter((prompt) => prompt.flip === flip).length;
  return (
    <Stats>
      <Stat
        label="Score change"
        value={<Change text={formatDelta(score_delta)} gain={comparison.score_established && score_delta} />}
        hint={[
          both('score', formatScore),
          test && `95%: ${test.interval.map(formatDelta).join(' to ')}`,
          test && formatP(test.p),
          comparison.timing_only && 'From tool durations alone',
        ]}
      />
      <Stat
        label="Prompts passing"
        value={both('prompts_passed', formatCount)}
        hint={[
          `of ${formatCount(prompts.length)} shared`,
          flips('newly_failing') > 0 && `${formatCount(flips('newly_failing'))} newly failing`,
          flips('newly_passing') > 0 && `${formatCount(flips('newly_passing'))} newly passing`,
        ]}
      />
      <Stat
        label="Tokens per run"
        value={growth(token_delta_pct)}
        hint={[
          both('tokens', formatCount),
          chance('tokens', token_delta_pct),
          efficiency !== null && `${efficiency} points per 1% more`,
          usage_estimated && 'With estimated usage',
        ]}
      />
      <Stat
        label={cached ? 'Cost per run, uncached' : 'Cost per run'}
        value={growth(cost_delta_pct)}
        hint={[
          both(cost_delta_pct === null ? 'cost_usd' : 'uncached_cost_usd', formatUsd),
          chance('cost', cost_delta_pct),
          cached && `${formatPercentDelta(billed_delta_pct)} with caching`,
        ]}
      />
    </Stats>
  );
}
