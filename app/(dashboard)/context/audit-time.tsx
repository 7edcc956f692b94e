import type { ReactNode } from 'react';
import { AutoRefresh } from '@/components/ui/refresh';
import { Time } from '@/components/viewer/time';
import type { FindingReport } from '@/core/context/findings/finding';
import { plural } from '@/core/format/number';

/** Says what a report lacks of the newest captures. */
export function AuditTime({ report: { as_of, unaudited } }: { report: FindingReport }): ReactNode {
  const teams = unaudited.length > 1 ? plural(unaudited.length, 'team') : `the team ${unaudited[0]}`;
  return (
    <>
      {as_of !== null && (
        <>
          As of <Time value={as_of} full />. Newer captures will show here shortly.{' '}
        </>
      )}
      {unaudited.length > 0 && `The traffic of ${teams} is still being read.`}
    </>
  );
}

/** Loads the page again until its report has caught up. */
export function AuditRefresh({ report: { as_of, updating } }: { report: FindingReport }): ReactNode {
  return (updating || as_of !== null) && <AutoRefresh everyMs={updating ? 2000 : 10_000} />;
}
