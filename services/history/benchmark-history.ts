import { and, eq, gte } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isUuid } from '@/core/digest';
import type { RunListing } from '@/core/runs/run';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import { IN_HISTORY } from '@/services/runs/find-baseline';
import { newestListings } from '@/services/runs/list-runs';
import { refreshRuns } from '@/services/runs/store-summary';

export interface HistoryOptions {
  /** How many of the newest runs. */
  limit?: number;
  /** Also the other models, skill versions and baselines that ran beside them. */
  variants?: boolean;
  /** Only the runs from this time on. */
  since?: Date;
}

/** A benchmark's runs, oldest first, from their stored summaries. */
export async function getBenchmarkHistory(
  actor: Actor,
  id: string,
  { limit = Number.MAX_SAFE_INTEGER, variants = false, since }: HistoryOptions = {},
): Promise<RunListing[]> {
  const scope = and(readableTeams(actor, runs.team), variants ? eq(runs.purpose, 'benchmark') : IN_HISTORY);
  if (!isUuid(id)) return [];
  await refreshRuns(scope);
  const wanted = and(scope, eq(runs.benchmark_id, id), since && gte(runs.created_at, since));
  return (await newestListings(wanted, limit)).reverse();
}
