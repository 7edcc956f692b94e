import { and, eq, notLike, type SQL, sql } from 'drizzle-orm';
import type { AlertKind } from '@/core/alerts/alert';
import { db } from '@/db/client';
import { alerts } from '@/db/schema/alerts';

const ENDED = ' ended ';

/** Holds for an alert that `endAlerts` has not been through, be it open or dismissed. */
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
