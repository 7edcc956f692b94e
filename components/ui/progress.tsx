import clsx from 'clsx';
import type { ReactNode } from 'react';

/** `value` is a share from 0 to 1, or null while the amount of work is unknown. */
export function Progress({ label, value }: { label: string; value: number | null }): ReactNode {
  const percent = value === null ? undefined : Math.round(Math.min(value, 1) * 100);
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      className="h-1.5 overflow-clip rounded-full bg-hover"
    >
      <div
        className={clsx('h-full rounded-full bg-accent transition-[width]', value === null && 'animate-pulse')}
        style={{ width: `${percent ?? 100}%` }}
      />
    </div>
  );
}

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
