import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { StatusIcon } from '@/components/ui/status-icon';
import { TextLink } from '@/components/ui/text-link';
import type { Tone } from '@/components/ui/tone';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import type { Alert, AlertKind } from '@/core/alerts/alert';
import { may } from '@/services/authorize';
import { dismiss } from './actions';

const KINDS: Record<AlertKind, { label: string; tone: Tone }> = {
  budget: { label: 'Budget', tone: 'warn' },
  regression: { label: 'Regression', tone: 'bad' },
  bloat: { label: 'New bloat', tone: 'warn' },
  proposal: { label: 'Proposal', tone: 'accent' },
};

export function AlertList({ actor, alerts }: { actor: Actor; alerts: Alert[] }): ReactNode {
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
