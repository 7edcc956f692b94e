import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Tally } from '@/core/comparison/comparison';
import { captureHref } from '@/core/format/links';
import { MARK_CLASS, outcomeLook } from './outcome-mark';

/** An outcome that opens its capture. `label` says whose outcome it is. */
export function TrialLink({ captureId, tally, label }: { captureId: string; tally: Tally; label: string }): ReactNode {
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
