import { asc, desc, type SQL, sql } from 'drizzle-orm';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { type CaptureRow, captures } from '@/db/schema/captures';

export type Place = Pick<CaptureRow, 'timestamp' | 'id'>;

/** Up to `limit` captures past `cursor`, going back in time (`<`) or forward. */
export interface Slice {
  limit: number;
  cursor?: string;
  direction: '<' | '>';
}

/** A place in the order by time and id. Unlike an offset, it holds while new captures arrive. */
export function cursorAt({ timestamp, id }: Place): string {
  return `${timestamp.getTime()}_${id}`;
}

export function placeOf(cursor: string): Place {
  const [, time, id = ''] = /^(\d{1,14})_(.*)$/.exec(cursor) ?? [];
  const message = 'expected the next_cursor of an earlier page';
  if (!isUuid(id))
    throw new SkillgaugeError('invalid', `cursor: ${message}`, { problems: [{ field: 'cursor', message }] });
  return { timestamp: new Date(Number(time)), id };
}

export function beyond(cursor: string | undefined, direction: Slice['direction']): SQL | undefined {
  if (!cursor) return undefined;
  const { timestamp, id } = placeOf(cursor);
  return sql`(${captures.timestamp}, ${captures.id}) ${sql.raw(direction)} (${timestamp.toISOString()}::timestamptz, ${id}::uuid)`;
}

export function timeOrder(direction: Slice['direction']): SQL {
  const order = direction === '<' ? desc : asc;
  return sql`${order(captures.timestamp)}, ${order(captures.id)}`;
}
