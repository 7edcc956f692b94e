import type { ReactNode } from 'react';

/** Small labelled values in a grid. */
export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className="grid grid-cols-[repeat(auto-fill,minmax(8.5rem,1fr))] gap-x-4 gap-y-3">{children}</dl>;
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
