import type { ReactNode } from 'react';
import { viewerZone } from '@/app/_server/viewer';
import { FailureTable } from '@/app/(dashboard)/failures/failure-table';
import { resolveRange } from '@/components/filters/range-params';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Actor } from '@/core/access/actor';
import { listFailureGroups } from '@/services/failures/list-failure-groups';

const LATELY = { range: '30d', from: null, to: null, tz: null } as const;

export async function TopCauses({ actor }: { actor: Actor }): Promise<ReactNode> {
  const groups = await listFailureGroups(actor, { ...resolveRange(LATELY, await viewerZone()), limit: 4 });
  if (groups.length === 0) return null;
  const all = (
    <ButtonLink size="sm" href="/failures">
      All causes
    </ButtonLink>
  );
  return (
    <Card title="Top causes of failure" description="In the last 30 days." actions={all} flush>
      <FailureTable groups={groups} filters={LATELY} />
    </Card>
  );
}
