import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import type { ComparisonOutcome } from '@/core/comparisons/comparison';
import { formatDelta, formatPercentDelta, plural } from '@/core/format/number';
import { compareHref } from '@/core/links';
import { VerdictBanner } from './verdict-banner';

/** How a run compares with its baseline, and the way to the whole comparison. */
export function OutcomeBanner({ outcome, run }: { outcome: ComparisonOutcome; run: { id: string } }): ReactNode {
  const { verdict, headline, evidence, baseline_id, shared_prompts, score_delta } = outcome;
  const figures = [
    score_delta !== null && `score ${formatDelta(score_delta)}`,
    outcome.token_delta_pct !== null && `tokens ${formatPercentDelta(outcome.token_delta_pct)}`,
    outcome.cost_delta_pct !== null && `cost ${formatPercentDelta(outcome.cost_delta_pct)}`,
  ];
  const link = (
    <ButtonLink href={compareHref({ baseline: baseline_id, candidate: run.id })} icon={<GitCompareArrows />}>
      See what changed
    </ButtonLink>
  );
  return (
    <VerdictBanner verdict={verdict} headline={headline} actions={link}>
      {evidence && <p>{evidence}</p>}
      {shared_prompts > 0 && (
        <p>
          Against its baseline, over {plural(shared_prompts, 'prompt')}: {figures.filter(Boolean).join(', ')}.
        </p>
      )}
    </VerdictBanner>
  );
}
