import { and, desc, eq, isNotNull, isNull, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import type { Alert } from '@/core/alerts/alert';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { pageLimit } from '@/core/input-fields';
import { type Page, pageFrom } from '@/core/page';
import { parseInput } from '@/core/parse-input';
import { db } from '@/db/client';
import { type AlertRow, alerts } from '@/db/schema/alerts';
import { authorize, readableTeams } from '@/services/authorize';

export const alertQuerySchema = z.object({
  status: z.enum(['open', 'closed']).default('open'),
  limit: pageLimit.default(100),
  cursor: z.guid().optional(),
});

function alertOf({ subject, attempts, next_attempt_at, ...row }: AlertRow): Alert {
  const delivery = row.closed_at && row.delivery === 'pending' ? 'none' : row.delivery;
  return {
    ...row,
    delivery,
    created_at: row.created_at.toISOString(),
    closed_at: row.closed_at?.toISOString() ?? null,
  };
}

export async function listAlerts(actor: Actor, query: z.input<typeof alertQuerySchema>): Promise<Page<Alert>> {
  const { status, limit, cursor } = parseInput(alertQuerySchema, query);
  const readable = readableTeams(actor, alerts.team);
  const place = sql`-extract(epoch from created_at), kind, id`;
  const after = cursor
    ? sql`(${place}) > (select ${place} from alerts where id = ${cursor} and ${readable ?? sql`true`})`
    : undefined;
  const rows = await db()
    .select()
    .from(alerts)
    .where(and(readable, after, (status === 'open' ? isNull : isNotNull)(alerts.closed_at)))
    .orderBy(desc(alerts.created_at), alerts.kind, alerts.id)
    .limit(limit + 1);
  return pageFrom(rows.map(alertOf), limit, ({ id }) => id);
}

export async function countOpenAlerts(actor: Actor): Promise<number> {
  return db().$count(alerts, and(readableTeams(actor, alerts.team), isNull(alerts.closed_at)));
}

/** For the whole team. It is not raised again. */
export async function dismissAlert(actor: Actor, id: string): Promise<Alert> {
  const named = and(readableTeams(actor, alerts.team), isUuid(id) ? eq(alerts.id, id) : sql`false`);
  const [alert] = await db().select().from(alerts).where(named);
  if (!alert) throw new SkillgaugeError('not_found', 'There is no such alert.');
  authorize(actor, 'change', alert.team);
  const closed_at = alert.closed_at ?? new Date();
  await db().update(alerts).set({ closed_at }).where(named);
  return alertOf({ ...alert, closed_at });
}
