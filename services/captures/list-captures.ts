import type { Actor } from '@/core/access/actor';
import { type CaptureQuery, captureQuerySchema } from '@/core/captures/filters';
import type { CaptureSummary } from '@/core/captures/views';
import { type Page, pageFrom } from '@/core/page';
import { parseTeamInput } from '@/services/team-named';
import { refreshFor } from './analysis/refresh-sessions';
import { cursorAt } from './query/cursor';
import { narrowCaptures } from './query/narrow-captures';
import { newestSummaries } from './query/summary';

/** One page of captures, newest first. */
export async function listCaptures(actor: Actor, query: CaptureQuery = {}): Promise<Page<CaptureSummary>> {
  const { limit, cursor, ...filters } = await parseTeamInput(actor, captureQuerySchema, query);
  await refreshFor(actor, filters);
  const conditions = await narrowCaptures(actor, filters, { limit: limit + 1, cursor, direction: '<' });
  const found = await newestSummaries(conditions, limit + 1);
  return pageFrom(found, limit, ({ id, timestamp }) => cursorAt({ id, timestamp: new Date(timestamp) }));
}
