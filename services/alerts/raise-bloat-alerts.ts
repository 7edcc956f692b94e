import { and, eq, notInArray } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { BLOAT_QUOTE } from '@/core/alerts/alert';
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { contextHref } from '@/core/links';
import { storableText } from '@/core/text';
import { DAY_MS, formatDay } from '@/core/time/time';
import { db } from '@/db/client';
import { alerts } from '@/db/schema/alerts';
import { authorizeAdmin } from '@/services/authorize';
import { getFindings } from '@/services/context/get-findings';
import { closeAlerts } from '@/services/end-alerts';
import { raise } from './raise-alerts';

/** A text that no call has carried for this long has been taken out. */
const GONE_MS = 7 * DAY_MS;
/** A text that first appeared longer ago than this raises no alert. */
const RECENT_MS = 60 * DAY_MS;

/** Apart from the other alerts, since it reads the captures' content and so runs less often. */
export async function raiseBloatAlerts(actor: Actor): Promise<void> {
  authorizeAdmin(actor, 'raise alerts');
  const { items } = await getFindings(actor, {}, { reader: 'api' });
  const age = (time: string): number => Date.now() - Date.parse(time);
  const current = items.filter(
    ({ kind, cost_usd, first_seen, last_seen }) =>
      kind === 'bloat' && cost_usd !== 0 && age(last_seen) < GONE_MS && age(first_seen) < RECENT_MS,
  );
  const ids = current.map(({ id }) => id);
  await closeAlerts('bloat', notInArray(alerts.subject, ids));
  const drafts = current.map(({ id, team, name, tokens, cost_usd, since }) => ({
    team,
    kind: 'bloat' as const,
    subject: id,
    title: `A text of ${plural(tokens, 'token')} began to appear in most calls on ${formatDay(since)}`,
    text: storableText(
      `${cost_usd === null ? '' : `It costs about ${formatUsd(cost_usd)} a month. `}${BLOAT_QUOTE}${name}`,
    ),
    path: contextHref({ team }),
  }));
  await raise(drafts);
  // One that was raised earlier would go on giving the cost of that day.
  for (const { subject, text } of drafts)
    await db()
      .update(alerts)
      .set({ text })
      .where(and(eq(alerts.kind, 'bloat'), eq(alerts.subject, subject)));
}
