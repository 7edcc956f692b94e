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
