import { Bell } from 'lucide-react';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { UrlSegmented } from '@/components/filters/url-controls';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { listAlerts } from '@/services/alerts/list-alerts';
import { AlertList } from './alert-list';

const STATUSES = [
  { value: 'open', label: 'Open' },
  { value: 'closed', label: 'Closed' },
];

export default async function AlertsPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const actor = await requireActor();
  const status = (await searchParams).status === 'closed' ? 'closed' : 'open';
  const { items } = await listAlerts(actor, { status });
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
    </Page>
  );
}
