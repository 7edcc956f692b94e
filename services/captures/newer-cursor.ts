import type { Actor } from '@/core/access/actor';
import { type CaptureQuery, captureQuerySchema } from '@/core/captures/filters';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { parseTeamInput } from '@/services/team-named';
import { cursorAt, timeOrder } from './query/cursor';
import { narrowCaptures } from './query/narrow-captures';

/** The cursor of the previous (newer) page. Null if that is the first page, or if there is no previous page. */
export async function newerCursor(actor: Actor, query: CaptureQuery): Promise<string | null> {
  const { limit, cursor, ...filters } = await parseTeamInput(actor, captureQuerySchema, query);
  if (!cursor) return null;
  // A cursor names the last row of the page before, which leaves `limit - 1` more on that page.
  const [row] = await db()
    .select({ timestamp: captures.timestamp, id: captures.id })
    .from(captures)
    .where(await narrowCaptures(actor, filters, { limit, cursor, direction: '>' }))
    .orderBy(timeOrder('>'))
    .offset(limit - 1)
    .limit(1);
  return row ? cursorAt(row) : null;
}
