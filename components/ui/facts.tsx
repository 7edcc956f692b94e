import type { ReactNode } from 'react';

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
