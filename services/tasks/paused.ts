import { eq, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import type { PausedKind } from '@/core/backup/paused-work';
import { db } from '@/db/client';
import { systemValues } from '@/db/schema/system-values';

// What a restore has paused is one JSON list of keys, each "KIND ID". It stays with the installation, so the restored rows
// are exactly the backup's, and whatever is started later is not on it.

/** On the list until a worker has read the workspace's files, which may have schedules that the backup lacks. */
export const UNREAD_SCHEDULES = 'unread schedules';

const IS_LIST = eq(systemValues.name, 'paused_work');

export const PAUSED_KEYS: SQL = sql`(select jsonb_array_elements_text(value::jsonb) from system_values where name = 'paused_work')`;

export function pausedKey(kind: PausedKind, ...ids: string[]): string {
  return [kind, ...ids].join(' ');
}

export function notPaused(kind: PausedKind, ...ids: SQLWrapper[]): SQL {
  return sql`concat_ws(' ', ${kind}::text, ${sql.join(ids, sql`, `)}) not in ${PAUSED_KEYS}`;
}

export async function pausedKeys(): Promise<Set<string>> {
  const [row] = await db().select().from(systemValues).where(IS_LIST);
  return new Set(JSON.parse(row?.value ?? '[]'));
}

export async function isPaused(kind: PausedKind, ...ids: string[]): Promise<boolean> {
  return (await pausedKeys()).has(pausedKey(kind, ...ids));
}

/** Adds to the list that a restore has begun. */
export async function pause(key: string): Promise<void> {
  const value = sql`(${systemValues.value}::jsonb || to_jsonb(${key}::text))::text`;
  await db().update(systemValues).set({ value }).where(IS_LIST);
}

/** Takes work off the list. Asking for a piece of work again, as by resuming it, does this too. */
export async function unpause(...keys: string[]): Promise<void> {
  const gone = sql`array(select json_array_elements_text(${JSON.stringify(keys)}::text::json))`;
  await db()
    .update(systemValues)
    .set({ value: sql`(${systemValues.value}::jsonb - ${gone})::text` })
    .where(IS_LIST);
}

/** No budget is stopping the team. Unlike a restore's pause, this one ends by itself. */
export function notStopped(team: SQLWrapper): SQL {
  return sql`${team} not in (select budgets.team from budgets where stopped_until > now())`;
}
