import type { ReactNode } from 'react';
import { viewerZone } from '@/app/_server/viewer';
import { FailureTable } from '@/app/(dashboard)/failures/failure-table';
import { resolveRange } from '@/components/filters/range-params';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import type { Scope } from './tile';

export async function TopCauses({ actor, range }: Scope): Promise<ReactNode> {
  const filters = { range, from: null, to: null, tz: null };
  const groups = await listFailureGroups(actor, { ...resolveRange(filters, await viewerZone()), limit: 4 });
  if (groups.length === 0) return null;
  const all = (
    <ButtonLink size="sm" href={`/failures?range=${range}`}>
      All causes
    </ButtonLink>
  );
  return (
    <Card title="Top causes of failure" actions={all} flush>
      <FailureTable groups={groups} filters={filters} />
    </Card>
  );
}
