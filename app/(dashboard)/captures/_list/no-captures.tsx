import { CircleCheck, MessagesSquare, Radio, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CaptureParams } from '@/app/(dashboard)/captures/params';
import { Button, ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/card';

/** The names of the parameters that narrow the list. */
export function activeFilters({ cursor, live, tz, range, ...filters }: CaptureParams): string[] {
  return Object.entries({ ...filters, range: range === 'all' ? null : range })
    .filter(([, value]) => value !== null)
    .map(([name]) => name);
}

interface NoCapturesProps {
  params: CaptureParams;
  /** Null clears every filter. */
  onChange: (change: Partial<CaptureParams> | null) => void;
}

export function NoCaptures({ params, onChange }: NoCapturesProps): ReactNode {
  const active = activeFilters(params);
  const showAll = <Button onClick={() => onChange(null)}>Show all captures</Button>;
  if (params.live && !params.cursor) {
    return (
      <EmptyState icon={<Radio />} title="Waiting for captures" action={active.length > 0 && showAll}>
        {active.length > 0 ? 'None matches these filters yet. Those that do' : 'They'} will show here as they arrive.
      </EmptyState>
    );
  }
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
        No capture has a provider error, a failed tool call or a failed assertion, routine failures aside.
      </EmptyState>
    );
  }
  const inTime = active.filter((name) => ['range', 'from', 'to'].includes(name)).length;
  const actions = (
    <>
      {inTime > 0 && inTime < active.length && (
        <Button onClick={() => onChange({ range: null, from: null, to: null })}>Look in all time</Button>
      )}
      {showAll}
    </>
  );
  return (
    <EmptyState icon={<SearchX />} title="No captures match these filters" action={actions}>
      {params.q && 'Search reads the newest prompt, the reply, errors and tool names, but not earlier history.'}
    </EmptyState>
  );
}
