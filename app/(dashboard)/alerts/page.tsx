import { Bell } from 'lucide-react';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { UrlSegmented } from '@/components/filters/url-controls';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { isUuid } from '@/core/digest';
import { listAlerts } from '@/services/alerts/list-alerts';
import { AlertList } from './alert-list';

const STATUSES = [
  { value: 'open', label: 'Open' },
  { value: 'closed', label: 'Closed' },
];

export default async function AlertsPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await searchParams;
  const status = params.status === 'closed' ? 'closed' : 'open';
  // A cursor names its list, so that it lapses when the other one is chosen.
  const cursor = String(params[`${status}_after`]);
  const { items, next_cursor } = await listAlerts(actor, { status, cursor: isUuid(cursor) ? cursor : undefined });
  return (
    <Page
      title="Alerts"
      description="Each is raised once. To get them in Slack too, name a webhook in skillgauge.yaml."
      actions={<UrlSegmented param="status" label="Status" options={STATUSES} value={status} />}
    >
      <Card flush>
        {items.length > 0 ? (
          <AlertList actor={actor} alerts={items} />
        ) : (
          <EmptyState icon={<Bell />} title={`No ${status} alerts`}>
            One is raised when a budget runs low, a benchmark regresses, a large text starts riding on most calls, or a
            fix waits for review.
          </EmptyState>
        )}
      </Card>
      {next_cursor && (
        <ButtonLink className="self-center" href={`/alerts?status=${status}&${status}_after=${next_cursor}`}>
          Older alerts
        </ButtonLink>
      )}
    </Page>
  );
}
