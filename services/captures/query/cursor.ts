import { type SQL, sql } from 'drizzle-orm';
import { SkillgaugeError } from '@/core/errors';
import { isUuid } from '@/core/storage/digest';
import { type CaptureRow, captures } from '@/db/schema/captures';

/** A place in the order by time and id. Unlike an offset, it holds while new captures arrive. */
export function cursorAt({ timestamp, id }: Pick<CaptureRow, 'timestamp' | 'id'>): string {
  return `${timestamp.getTime()}_${id}`;
}

export function beyond(cursor: string | undefined, direction: '<' | '>'): SQL | undefined {
  if (!cursor) return undefined;
  const [, time, id = ''] = /^(\d{1,14})_(.*)$/.exec(cursor) ?? [];
  if (!isUuid(id)) throw new SkillgaugeError('invalid', 'cursor: expected the next_cursor of an earlier page');
  const instant = new Date(Number(time)).toISOString();
  return sql`(${captures.timestamp}, ${captures.id}) ${sql.raw(direction)} (${instant}::timestamptz, ${id}::uuid)`;
}
