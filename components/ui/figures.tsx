import type { ReactNode } from 'react';

/** Short remarks, one under the other, leaving out those that do not apply. */
export function Lines({ of }: { of: Array<string | false | null> }): ReactNode {
  return <span className="whitespace-pre-line">{of.filter(Boolean).join('\n')}</span>;
}

/** A row of `Stat`s in one frame; it wraps when narrow. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className="flex flex-wrap gap-px overflow-clip rounded-lg border bg-line">{children}</dl>;
}

interface StatProps {
  label: string;
  value: ReactNode;
  /** Small print. A list shows as lines, without the entries that do not apply. */
  hint?: ReactNode;
}

export function Stat({ label, value, hint }: StatProps): ReactNode {
  const text = Array.isArray(hint) ? <Lines of={hint} /> : hint;
  return (
    <div className="relative min-w-0 flex-1 basis-36 bg-surface px-4 py-3">
      <dt className="text-xs font-medium text-muted">{label}</dt>
      <dd className="mt-1 text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
      {text && <dd className="mt-0.5 text-xs text-muted tabular-nums wrap-anywhere">{text}</dd>}
    </div>
  );
}

/** Small labelled values in a grid. `narrow` is for figures alone. */
export function Facts({ narrow, children }: { narrow?: boolean; children: ReactNode }): ReactNode {
  const columns = narrow
    ? 'grid-cols-[repeat(auto-fit,minmax(5.5rem,1fr))]'
    : 'grid-cols-[repeat(auto-fill,minmax(8.5rem,1fr))]';
  return <dl className={`grid gap-x-4 gap-y-3 ${columns}`}>{children}</dl>;
}

/** Left out when it has no value. */
export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  if (children == null || children === false) return null;
  return (
    <div className="min-w-0">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </div>
  );
}
