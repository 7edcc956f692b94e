import clsx from 'clsx';
import type { ReactNode } from 'react';
import { captureHref } from '@/core/links';
import type { PassCount } from '@/core/runs/pass-count';
import { MARK_CLASS, outcomeLook } from './outcome-mark';

/** An outcome that opens its capture. `label` says whose outcome it is. */
export function TrialLink({
  captureId,
  tally,
  label,
}: {
  captureId: string;
  tally: PassCount;
  label: string;
}): ReactNode {
  const { name, className, content } = outcomeLook(tally);
  return (
    <a
      href={captureHref(captureId)}
      title={`${label}: ${name}`}
      className={clsx(MARK_CLASS, className, 'ring-line-strong hover:ring-2')}
    >
      {content}
    </a>
  );
}
