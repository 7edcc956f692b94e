import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { isActive, type RunListing } from '@/core/runs/run';
import { standingOf } from '@/core/runs/run-findings';

export function RunStatus({ run }: { run: RunListing }): ReactNode {
  if (isActive(run.status)) {
    return (
      <Badge tone="accent" icon={<LoaderCircle className="animate-spin" />}>
        {run.status === 'queued' ? 'Queued' : 'Running'}
      </Badge>
    );
  }
  if (run.status !== 'complete') {
    return (
      <Badge tone="warn" icon title={standingOf(run)}>
        {run.status === 'cancelled' ? 'Cancelled' : 'Incomplete'}
      </Badge>
    );
  }
  return (
    <Badge tone={run.passed ? 'good' : 'bad'} icon title={standingOf(run)}>
      {run.passed ? 'Passing' : 'Failing'}
    </Badge>
  );
}
