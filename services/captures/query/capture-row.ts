import { and, eq, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { authorize, type Permission, readableTeams } from '@/services/authorize';

export async function requireCaptureRow(actor: Actor, id: string, permission: Permission): Promise<CaptureRow> {
  const wanted = and(isUuid(id) ? eq(captures.id, id) : sql`false`, readableTeams(actor, captures.team));
  const [row] = await db().select().from(captures).where(wanted);
  if (!row) throw new SkillgaugeError('not_found', `There is no capture with the id "${id}".`);
  authorize(actor, permission, row.team);
  return row;
}
