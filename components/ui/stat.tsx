import type { ReactNode } from 'react';

/** A row of `Stat`s in one frame; it wraps when narrow. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className="flex flex-wrap gap-px overflow-clip rounded-lg border bg-line">{children}</dl>;
}

export function Stat({ label, value, hint }: { label: string; value: ReactNode; hint?: ReactNode }): ReactNode {
  return (
    <div className="relative min-w-0 flex-1 basis-36 bg-surface px-4 py-3">
      <dt className="text-xs font-medium text-muted">{label}</dt>
      <dd className="mt-1 text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
      {hint && <dd className="mt-0.5 text-xs text-muted tabular-nums wrap-anywhere">{hint}</dd>}
    </div>
  );
}
