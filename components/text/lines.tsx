import type { ReactNode } from 'react';

/** Short remarks, one under the other, leaving out those that do not apply. */
export function Lines({ of }: { of: Array<string | false | null> }): ReactNode {
  return <span className="whitespace-pre-line">{of.filter(Boolean).join('\n')}</span>;
}
