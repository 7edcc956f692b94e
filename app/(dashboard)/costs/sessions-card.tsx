import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { usdColumn } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { dearestSessions } from '@/services/costs/dearest-sessions';
import type { Costs } from './load-costs';
import { behindHref } from './params';

export async function SessionsCard({ actor, costs }: { actor: Actor; costs: Costs }): Promise<ReactNode> {
  const { items } = await dearestSessions(actor, { ...costs.filters, limit: 6 });
  if (items.length === 0) return null;
  const usd = usdColumn(items.map(({ cost_usd }) => cost_usd));
  return (
    <Card title="Dearest sessions" flush>
      <ul className="divide-y">
        {items.map(({ team, session, captures, unpriced, cost_usd, started_at }) => (
          <li key={`${team} ${session}`}>
            <TextLink
              href={behindHref(costs.params, { team, session })}
              className="flex items-center gap-3 px-4 py-2 -outline-offset-2 hover:bg-subtle"
            >
              <span className="min-w-0 flex-1">
                <span className="block truncate">{session}</span>
                <span className="block truncate text-xs text-muted">
                  {team} · {plural(captures, 'capture')}
                  {unpriced > 0 && `, ${formatCount(unpriced)} unpriced`} · <Time value={started_at} />
                </span>
              </span>
              <span className="font-medium tabular-nums">{usd(cost_usd)}</span>
            </TextLink>
          </li>
        ))}
      </ul>
    </Card>
  );
}
