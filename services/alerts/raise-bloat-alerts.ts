import type { Actor } from '@/core/access/actor';
import { BLOAT_QUOTE } from '@/core/alerts/alert';
import { contextHref } from '@/core/format/links';
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { formatDay } from '@/core/format/time';
import { presetStart } from '@/core/format/time-range';
import { authorizeAdmin } from '@/services/access/authorize';
import { getFindings } from '@/services/context/get-findings';
import { raise } from './raise-alerts';

/** Apart from the other alerts, since it reads the captures' content and so runs less often. */
export async function raiseBloatAlerts(actor: Actor): Promise<void> {
  authorizeAdmin(actor, 'raise alerts');
  const { items } = await getFindings(actor, { from: presetStart('30d', 'UTC', Date.now()) });
  await raise(
    items
      .filter(({ kind }) => kind === 'bloat')
      .map(({ id, team, name, tokens, cost_usd, since }) => ({
        team,
        kind: 'bloat',
        subject: id,
        title: `A text of ${plural(tokens, 'token')} began riding on most calls on ${formatDay(since)}`,
        text: `${cost_usd === null ? '' : `It costs about ${formatUsd(cost_usd)} a month. `}${BLOAT_QUOTE}${name}`,
        path: contextHref({ team }),
      })),
  );
}
