import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Button } from './button';
import { TONE_FILL, TONE_ICON, TONE_TEXT, type Tone } from './tone';

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

/** A message in the flow of a page: a verdict, a warning, the outcome of an action. */
export function Notice({ tone = 'neutral', title, action, children }: NoticeProps): ReactNode {
  const Icon = TONE_ICON[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={clsx('flex flex-wrap items-start gap-2.5 rounded-lg px-3 py-2.5', TONE_FILL[tone])}
    >
      <Icon className={clsx('mt-0.5', TONE_TEXT[tone])} />
      <div className="min-w-0 flex-1 basis-48 wrap-anywhere">
        {title && <p className={clsx('font-medium', tone !== 'neutral' && TONE_TEXT[tone])}>{title}</p>}
        {children}
      </div>
      {action && <div className="ml-6.5 flex flex-wrap items-center gap-2.5">{action}</div>}
    </div>
  );
}

/** Why something could not be read, with a button that asks again. */
export function RetryNotice({ onRetry, children }: { onRetry: () => void; children: ReactNode }): ReactNode {
  const retry = (
    <Button size="sm" onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <Notice tone="bad" action={retry}>
      {children}
    </Notice>
  );
}
