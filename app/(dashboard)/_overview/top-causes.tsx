import type { ReactNode } from 'react';
import { FailureTable } from '@/app/(dashboard)/failures/failure-table';
import { resolveRange } from '@/components/filters/range-params';
import { Card } from '@/components/ui/card';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { rangeHref, rangeOf, type Scope } from './tile';

export async function TopCauses({ actor, range, tz }: Scope): Promise<ReactNode> {
  const filters = rangeOf({ range, tz });
  const groups = await listFailureGroups(actor, { ...resolveRange(filters, tz), limit: 4 });
  if (groups.length === 0) return null;
  return (
    <Card title="Top causes of failure" more={{ href: rangeHref('/failures', filters), label: 'All causes' }} flush>
      <FailureTable groups={groups} filters={filters} />
    </Card>
  );
}
