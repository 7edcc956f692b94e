import clsx from 'clsx';
import {
  CircleHelp,
  Equal,
  GitCompareArrows,
  type LucideIcon,
  Scale,
  TrendingDown,
  TrendingUp,
  Wallet,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { TONE_FILL, TONE_TEXT, type Tone } from '@/components/ui/tone';
import { type ComparisonOutcome, VERDICTS, type Verdict } from '@/core/comparisons/comparison';
import { VERDICT_NAMES } from '@/core/comparisons/wording';
import { formatDelta, formatPercentDelta, plural } from '@/core/format/number';
import { compareHref } from '@/core/links';

const VERDICT_LOOKS: Record<Verdict, { tone: Tone; Icon: LucideIcon }> = {
  regressed: { tone: 'bad', Icon: TrendingDown },
  cost_regression: { tone: 'bad', Icon: Wallet },
  acceptable: { tone: 'accent', Icon: Scale },
  improved: { tone: 'good', Icon: TrendingUp },
  unchanged: { tone: 'neutral', Icon: Equal },
  inconclusive: { tone: 'warn', Icon: CircleHelp },
};

/** Renders nothing without a verdict. */
export function VerdictBadge({ verdict, title }: { verdict: string | null | undefined; title?: string }): ReactNode {
  const known = VERDICTS.find((name) => name === verdict);
  if (!known) return null;
  const { tone, Icon } = VERDICT_LOOKS[known];
  return (
    <Badge tone={tone} icon={<Icon />} title={title}>
      {VERDICT_NAMES[known]}
    </Badge>
  );
}

interface VerdictBannerProps {
  verdict: Verdict;
  headline: string;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A verdict in one sentence. */
export function VerdictBanner({ verdict, headline, actions, children }: VerdictBannerProps): ReactNode {
  const { tone, Icon } = VERDICT_LOOKS[verdict];
  return (
    <section
      aria-label="Verdict"
      className={clsx('flex flex-wrap items-center gap-x-6 gap-y-3 rounded-lg px-4 py-3.5', TONE_FILL[tone])}
    >
      <div className="flex min-w-0 flex-1 basis-64 gap-3">
        <Icon className={clsx('mt-0.5 size-4.5', TONE_TEXT[tone])} />
        <div className="flex min-w-0 flex-col gap-0.5 wrap-anywhere">
          <p className={clsx('text-base font-semibold', tone !== 'neutral' && TONE_TEXT[tone])}>{headline}</p>
          {children}
        </div>
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </section>
  );
}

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
