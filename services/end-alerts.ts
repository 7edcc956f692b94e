import { and, eq, isNull, notLike, type SQL, sql } from 'drizzle-orm';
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

const ENDED = ' ended ';

/** True for an alert, open or dismissed, whose subject `endAlerts` has not freed. */
export const HAS_SUBJECT: SQL = notLike(alerts.subject, `%${ENDED}%`);

/** Closes alerts and frees their subjects, so that a cause which comes back raises a new one. */
export async function endAlerts(kind: AlertKind, ended: SQL): Promise<void> {
  await db()
    .update(alerts)
    .set({
      closed_at: sql`coalesce(${alerts.closed_at}, now())`,
      subject: sql`${alerts.subject} || ${ENDED} || ${alerts.id}`,
    })
    .where(and(eq(alerts.kind, kind), HAS_SUBJECT, ended));
}
