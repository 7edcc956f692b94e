import { and, eq, isNull, type SQL, sql } from 'drizzle-orm';
import type { AlertKind } from '@/core/alerts/alert';
import { db } from '@/db/client';
import { alerts } from '@/db/schema/alerts';

/** Closes the open alerts of a kind whose cause has gone. A closed alert is not sent. */
export async function closeAlerts(kind: AlertKind, ended: SQL): Promise<void> {
  await db()
    .update(alerts)
    .set({ closed_at: new Date() })
    .where(and(eq(alerts.kind, kind), isNull(alerts.closed_at), ended));
}

/** The run or its baseline was deleted, or it has been judged again and found sound. A null verdict is still to come. */
export const REGRESSION_WITHDRAWN: SQL = sql`not exists (
  select from runs where runs.id = case when alerts.kind = 'regression' then alerts.subject::uuid end
    and (variant is null or confirm_flips) and coalesce(verdict in ('regressed', 'cost_regression'), baseline_id is not null or origin = 'imported')
)`;
