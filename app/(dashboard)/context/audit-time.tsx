import type { ReactNode } from 'react';
import { AutoRefresh } from '@/components/ui/refresh';
import { Time } from '@/components/viewer/time';
import type { RecentReport } from '@/services/context/recent-findings';

/** A sentence for a report that lacks the newest captures. It keeps the page up with an audit that is under way. */
export function AuditTime({ report: { as_of, updating } }: { report: RecentReport }): ReactNode {
  if (as_of === null) return null;
  return (
    <>
      As of <Time value={as_of} full />.{updating && ' Newer captures are being read.'}
      {updating && <AutoRefresh everyMs={3000} />}
    </>
  );
}
