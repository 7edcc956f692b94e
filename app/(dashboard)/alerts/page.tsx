import { Bell } from 'lucide-react';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { UrlSegmented } from '@/components/filters/url-controls';
import { ActionButton } from '@/components/ui/action-button';
import { ButtonLink } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { TextLink } from '@/components/ui/text-link';
import { StatusIcon, type Tone } from '@/components/ui/tone';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import type { Alert, AlertKind } from '@/core/alerts/alert';
import { isUuid } from '@/core/digest';
import { listAlerts } from '@/services/alerts/list-alerts';
import { may } from '@/services/authorize';
import { dismiss } from './actions';

const KINDS: Record<AlertKind, { label: string; tone: Tone }> = {
  budget: { label: 'Budget', tone: 'warn' },
  regression: { label: 'Regression', tone: 'bad' },
  bloat: { label: 'New bloat', tone: 'warn' },
  proposal: { label: 'Proposal', tone: 'accent' },
};

function AlertList({ actor, alerts }: { actor: Actor; alerts: Alert[] }): ReactNode {
  return (
    <ul className="divide-y">
      {alerts.map(({ id, kind, team, title, text, path, created_at, closed_at, delivery, delivery_error }) => (
        <li key={id} className="flex items-start gap-2.5 px-4 py-2.5">
          <StatusIcon {...KINDS[kind]} className="mt-0.5" />
          <div className="min-w-0 flex-1 wrap-anywhere">
            <TextLink href={path} className="font-medium hover:underline">
              {title}
            </TextLink>
            <p className="line-clamp-3 text-muted">{text}</p>
            <p className="text-xs/5 text-muted">
              {team} · <Time value={created_at} />
              {delivery === 'sent' && ' · Sent to the webhook'}
            </p>
            {delivery_error && (
              <p className="text-xs text-warn">
                {delivery_error} {delivery === 'pending' ? 'It will be tried again.' : 'It was not sent.'}
              </p>
            )}
          </div>
          {!closed_at && may(actor, 'change', team) && (
            <ActionButton size="sm" variant="ghost" action={dismiss.bind(null, id)}>
              Dismiss
            </ActionButton>
          )}
        </li>
      ))}
    </ul>
  );
}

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
            One is raised when a budget runs low, a benchmark regresses, a large text starts to appear in most calls, or
            a fix waits for review.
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
