import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { causeContext, causeTitle, reachOf } from '@/core/failures/wording';
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { FixGroupButton } from './failure-table';
import { TrendBadge } from './trend-badge';

/** Heads the list of one group's captures. Its figures are for all time. */
export async function GroupSummary({ actor, cause }: { actor: Actor; cause: string }): Promise<ReactNode> {
  const found = await attempt(listFailureGroups(actor, { cause }));
  const group = found.error === undefined ? found.value[0] : undefined;
  if (!group) return null;
  return (
    <Card
      title={causeTitle(group)}
      description={causeContext(group)}
      actions={
        <>
          {group.routine && <Badge>Routine</Badge>}
          <TrendBadge trend={group.trend} />
        </>
      }
    >
      <div className="-mt-2 flex flex-wrap items-center justify-between gap-2">
        <p className="text-muted">
          {plural(group.captures, 'capture')} in all ({reachOf(group)})
          {group.wasted_usd !== null && `, which cost ${formatUsd(group.wasted_usd)}`}. First seen{' '}
          <Time value={group.first_seen} />, last seen <Time value={group.last_seen} />.
        </p>
        <FixGroupButton group={group} />
      </div>
    </Card>
  );
}
