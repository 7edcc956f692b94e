import { notInArray } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { BLOAT_QUOTE } from '@/core/alerts/alert';
import { contextHref } from '@/core/format/links';
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { DAY_MS, formatDay } from '@/core/format/time';
import { presetStart } from '@/core/format/time-range';
import { alerts } from '@/db/schema/alerts';
import { authorizeAdmin } from '@/services/access/authorize';
import { getFindings } from '@/services/context/get-findings';
import { closeAlerts } from './close-alerts';
import { raise } from './raise-alerts';

/** A text that no call has carried for this long has been taken out. */
const GONE_MS = 7 * DAY_MS;

/** Apart from the other alerts, since it reads the captures' content and so runs less often. */
export async function raiseBloatAlerts(actor: Actor): Promise<void> {
  authorizeAdmin(actor, 'raise alerts');
  const { items } = await getFindings(actor, { from: presetStart('30d', 'UTC', Date.now()) });
  const riding = items.filter(
    ({ kind, last_seen }) => kind === 'bloat' && Date.now() - Date.parse(last_seen) < GONE_MS,
  );
  await closeAlerts(
    'bloat',
    notInArray(
      alerts.subject,
      riding.map(({ id }) => id),
    ),
  );
  await raise(
    riding.map(({ id, team, name, tokens, cost_usd, since }) => ({
      team,
      kind: 'bloat',
      subject: id,
      title: `A text of ${plural(tokens, 'token')} began riding on most calls on ${formatDay(since)}`,
      text: `${cost_usd === null ? '' : `It costs about ${formatUsd(cost_usd)} a month. `}${BLOAT_QUOTE}${name}`,
      path: contextHref({ team }),
    })),
  );
}
