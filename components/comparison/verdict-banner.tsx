import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TONE_FILL, TONE_TEXT } from '@/components/ui/tone';
import type { Verdict } from '@/core/comparisons/comparison';
import { VERDICT_LOOKS } from './verdict-badge';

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
