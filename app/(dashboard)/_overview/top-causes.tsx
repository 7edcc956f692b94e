import type { ReactNode } from 'react';
import { FailureTable } from '@/app/(dashboard)/failures/failure-table';
import { resolveRange } from '@/components/filters/range-params';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { rangeHref, rangeOf, type Scope } from './tile';

export async function TopCauses({ actor, range, tz }: Scope): Promise<ReactNode> {
  const filters = rangeOf({ range, tz });
  const groups = await listFailureGroups(actor, { ...resolveRange(filters, tz), limit: 4 });
  if (groups.length === 0) return null;
  const all = (
    <ButtonLink size="sm" href={rangeHref('/failures', filters)}>
      All causes
    </ButtonLink>
  );
  return (
    <Card title="Top causes of failure" actions={all} flush>
      <FailureTable groups={groups} filters={filters} />
    </Card>
  );
}
