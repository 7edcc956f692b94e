import { and, desc, type SQL } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { recentStart } from '@/core/context/findings/call-costs';
import { storableLabel } from '@/core/label';
import { dayIn } from '@/core/time/time-range';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { CAPTURE_LABELS, labelConditions, within } from '@/services/captures/query/conditions';
import { IS_TRAFFIC } from '@/services/captures/query/sample-captures';
import type { AuditScope } from './audit-team';

async function latestTime(where: SQL | undefined): Promise<Date | undefined> {
  const { timestamp } = captures;
  const [last] = await db().select({ timestamp }).from(captures).where(where).orderBy(desc(timestamp)).limit(1);
  return last?.timestamp;
}

/**
 * The scope of the audits that answer for these filters up to `to`. Requests that differ only in their start, their
 * zone or their teams have the same one. `recent_until` is the day on which the traffic ends, if that is before the
 * last 30 days, as it is for an old history: savings then go by the 30 days up to it.
 */
export async function auditScope(
  actor: Actor,
  filters: AuditScope['labels'] & { team?: string },
  to?: Date,
): Promise<{ scope: AuditScope; recent_until: string | null }> {
  const ofTeams = labelConditions(actor, CAPTURE_LABELS, { team: filters.team });
  const now = Date.now();
  const [prices, last, later] = await Promise.all([
    priceOverrides(),
    latestTime(and(ofTeams, IS_TRAFFIC, within({ to }))),
    to && latestTime(and(ofTeams, within({ from: to }))),
  ]);
  const end = Math.min(now, Number(to ?? now));
  const ended = last && last < recentStart(end) ? +last : null;
  const recent_from = +recentStart(ended === null ? end : ended + 1);
  const [model, project, user] = [filters.model, filters.project, filters.user].map((label) =>
    label ? storableLabel(label) : undefined,
  );
  return {
    scope: {
      labels: { model, project, user },
      to: to && later ? +to : null,
      recent_from: recent_from === +recentStart(now) ? null : recent_from,
      prices,
    },
    recent_until: ended === null ? null : dayIn(ended, 'UTC'),
  };
}
