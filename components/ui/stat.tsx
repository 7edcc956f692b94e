import type { ReactNode } from 'react';
import { Lines } from '@/components/text/lines';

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
