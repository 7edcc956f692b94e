import clsx from 'clsx';
import { Check, Minus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { captureHref } from '@/core/links';
import type { PassCount } from '@/core/runs/pass-count';

/** Shaped as well as coloured. Passes are quiet, so that failures stand out in a grid of thousands. */
function outcomeLook({ passed, trials }: PassCount): { name: string; className: string; content: ReactNode } {
  if (trials === 0) return { name: 'errored', className: 'bg-hover text-muted', content: <Minus /> };
  if (passed === trials) return { name: 'passed', className: 'bg-good-soft text-good', content: <Check /> };
  if (passed === 0) return { name: 'failed', className: 'bg-bad text-surface', content: <X /> };
  const content = trials < 10 ? `${passed}/${trials}` : `${Math.floor((100 * passed) / trials)}%`;
  return { name: `passed ${passed} of ${trials} trials`, className: 'bg-warn-soft text-warn', content };
}

const MARK_CLASS =
  'inline-grid h-6 w-7 shrink-0 place-items-center rounded align-middle text-[11px] font-semibold tabular-nums [&_svg]:size-3.5';

export function OutcomeMark({ tally }: { tally: PassCount }): ReactNode {
  const { name, className, content } = outcomeLook(tally);
  return (
    <span role="img" aria-label={name} title={name} className={clsx(MARK_CLASS, className)}>
      {content}
    </span>
  );
}

interface TrialLinkProps {
  captureId: string;
  tally: PassCount;
  label: string;
}

/** An outcome that opens its capture. `label` says whose outcome it is. */
export function TrialLink({ captureId, tally, label }: TrialLinkProps): ReactNode {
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
