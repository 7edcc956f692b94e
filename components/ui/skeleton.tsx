import clsx from 'clsx';
import type { ReactNode } from 'react';

const BARS = ['h-4 w-80 max-w-full', 'mt-3 h-20', 'h-64'];

/** Holds the place of a heading and its content while they load. */
export function Skeleton({ label }: { label: string }): ReactNode {
  return (
    <div role="status" aria-label={label} className="flex flex-col gap-3">
      <p className="text-muted">{label}…</p>
      {BARS.map((size) => (
        <div key={size} className={clsx('animate-pulse rounded-lg bg-hover/70', size)} />
      ))}
    </div>
  );
}
