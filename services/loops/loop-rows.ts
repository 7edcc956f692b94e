import { and, desc, eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import type { LoopListing, LoopStatus } from '@/core/loops/loop';
import { db } from '@/db/client';
import { type LoopRow, loops } from '@/db/schema/loops';
import { authorize, type Permission, readableTeams } from '@/services/authorize';
import { isHeld } from '@/services/tasks/take-task';

const STATUS = sql<LoopStatus>`case when ${loops.state} <> 'open' then ${loops.state} when ${isHeld(loops)} then 'running'
  when ${loops.for_workers} then 'queued' else 'interrupted' end`;

export type StoredLoop = LoopRow & { status: LoopStatus };

/** Newest first. */
export function selectLoops(actor: Actor, condition: SQL | undefined, limit: number): Promise<StoredLoop[]> {
  return db()
    .select({ ...getTableColumns(loops), status: STATUS })
    .from(loops)
    .where(and(readableTeams(actor, loops.team), condition))
    .orderBy(desc(loops.created_at), desc(loops.id))
    .limit(limit);
}

export async function requireLoopRow(actor: Actor, id: string, permission: Permission = 'read'): Promise<StoredLoop> {
  const [row] = await selectLoops(actor, isUuid(id) ? eq(loops.id, id) : sql`false`, 1);
  if (!row) throw new SkillgaugeError('not_found', `There is no loop "${id}".`);
  authorize(actor, permission, row.team);
  return row;
}

export function toListing(row: StoredLoop): LoopListing {
  const { state, for_workers, executor, heartbeat_at, cancel_requested, candidates, history, outages, ...shown } = row;
  return { ...shown, created_at: row.created_at.toISOString() };
}
