import { CircleCheck, MessagesSquare, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CaptureParams } from '@/app/(dashboard)/captures/params';
import { Button, ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

/** The names of the parameters that narrow the list. */
export function activeFilters({ cursor, tz, range, ...filters }: CaptureParams): string[] {
  return Object.entries({ ...filters, range: range === 'all' ? null : range })
    .filter(([, value]) => value !== null)
    .map(([name]) => name);
}

export function NoCaptures({ params, onClear }: { params: CaptureParams; onClear: () => void }): ReactNode {
  const active = activeFilters(params);
  const showAll = <Button onClick={onClear}>Show all captures</Button>;
  if (active.length === 0 && !params.cursor) {
    return (
      <EmptyState
        icon={<MessagesSquare />}
        title="No captures yet"
        action={<ButtonLink href="/">Connect an agent</ButtonLink>}
      >
        Drop a file anywhere on this page, or point an agent at the gateway.
      </EmptyState>
    );
  }
  if (active.length === 1 && params.failing) {
    return (
      <EmptyState icon={<CircleCheck />} title="Nothing is failing" action={showAll}>
        No capture has a provider error, a failed tool call or a failed assertion.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={<SearchX />} title="No captures match these filters" action={showAll}>
      {params.q && 'Search reads the newest prompt, the reply, errors and tool names, but not earlier history.'}
    </EmptyState>
  );
}
