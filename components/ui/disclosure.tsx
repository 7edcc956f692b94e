'use client';

import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface DisclosureProps {
  summary: ReactNode;
  defaultOpen?: boolean;
  className?: string;
  summaryClassName?: string;
  /** Mounted only while open, so that what is folded costs nothing. */
  children: ReactNode;
}

export function Disclosure({
  summary,
  defaultOpen = false,
  className,
  summaryClassName,
  children,
}: DisclosureProps): ReactNode {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <div className={clsx('min-w-0', className)}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={clsx(
          'flex min-h-6 w-full min-w-0 items-center gap-1.5 text-left -outline-offset-2',
          summaryClassName,
        )}
      >
        <ChevronRight className={clsx('size-3.5 text-muted transition-transform', open && 'rotate-90')} />
        {summary}
      </button>
      {open && children}
    </div>
  );
}
