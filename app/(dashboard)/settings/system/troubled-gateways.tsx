import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Time } from '@/components/viewer/time';
import { plural } from '@/core/format/number';
import type { TroubledGateway } from '@/services/system/spool-health';
import { dismissLostCalls } from './actions';

const SHOWN = 50;

export function TroubledGateways({ gateways }: { gateways: TroubledGateway[] }): ReactNode {
  const hasLosses = gateways.some(({ not_captured }) => not_captured > 0);
  return (
    <Card
      title="Gateways that lost calls or cannot store them"
      description="The calls passed, but lost ones are missing from captures and costs."
      actions={hasLosses && <ActionButton action={dismissLostCalls}>Dismiss the count</ActionButton>}
      flush
    >
      <ul className="divide-y">
        {gateways.slice(0, SHOWN).map(({ id, host, state, not_captured, lost_at, waiting, problem }) => (
          <li key={id} className="px-4 py-2.5 wrap-anywhere">
            <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
              <span className="font-medium">{host ?? 'A gateway that has stopped'}</span>
              {state !== 'ok' && (
                <Badge tone="bad" icon>
                  {state === 'full' ? 'Losing calls' : 'Stuck'}
                </Badge>
              )}
              {lost_at && not_captured > 0 && (
                <span>
                  {plural(not_captured, 'call')} not captured, most recently <Time value={lost_at} />
                </span>
              )}
              {state !== 'ok' && waiting ? <span>{plural(waiting, 'call')} waiting</span> : null}
            </p>
            {problem && <p className="text-muted">{state === 'ok' ? `At the time: ${problem}` : problem}</p>}
          </li>
        ))}
        {gateways.length > SHOWN && (
          <li className="px-4 py-2.5 text-muted">And {plural(gateways.length - SHOWN, 'other')}.</li>
        )}
      </ul>
    </Card>
  );
}
