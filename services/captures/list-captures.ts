import { desc, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type CaptureQuery, captureQuerySchema } from '@/core/captures/filters';
import type { CaptureSummary } from '@/core/captures/views';
import type { Page } from '@/core/page';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { parseTeamInput } from '@/services/team-named';
import { priceUnpriced } from './pricing/reprice';
import { cursorAt } from './query/cursor';
import { narrowCaptures } from './query/narrow-captures';
import { summaryOf } from './query/summary';

/** One page of captures, newest first. */
export async function listCaptures(actor: Actor, query: CaptureQuery = {}): Promise<Page<CaptureSummary>> {
  const { limit, cursor, ...filters } = await parseTeamInput(actor, captureQuerySchema, query);
  const [conditions] = await Promise.all([
    narrowCaptures(actor, filters, { limit: limit + 1, cursor, direction: '<' }),
    priceUnpriced(),
  ]);
  const found = await db()
    .select({ row: captures, preview: captureContents.preview, failure: captureContents.failure })
    .from(captures)
    .leftJoin(captureContents, eq(captureContents.capture_id, captures.id))
    .where(conditions)
    .orderBy(desc(captures.timestamp), desc(captures.id))
    .limit(limit + 1);

  const page = found.slice(0, limit);
  const last = found.length > limit ? page.at(-1) : undefined;
  return {
    items: page.map(({ row, preview, failure }) => summaryOf(row, preview, failure)),
    next_cursor: last ? cursorAt(last.row) : null,
  };
}
