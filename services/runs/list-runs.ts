import { and, desc, eq, isNull, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { pageLimit } from '@/core/input-fields';
import { storableLabel } from '@/core/label';
import { type Page, pageFrom } from '@/core/page';
import { RUN_PURPOSES, RUN_STATUSES, type RunListing } from '@/core/runs/run';
import { summarizeRun } from '@/core/runs/summarize-run';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import { parseTeamInput } from '@/services/team-named';
import { hasSkills, RUN_COLUMNS, type RunRow, toListing } from './run-rows';
import { refreshRuns } from './store-summary';

export const runQuerySchema = z.object({
  team: z.string().transform(storableLabel).optional(),
  benchmark_id: z.guid().optional(),
  group_id: z.guid().optional(),
  status: z.enum(RUN_STATUSES).optional(),
  purpose: z.enum(RUN_PURPOSES).default('benchmark'),
  skill_version_id: z.guid().optional().describe('Runs that used this stored skill version'),
  variants: z
    .union([z.boolean(), z.stringbool()])
    .default(true)
    .describe('False leaves out the other models, versions and baselines that ran beside a run'),
  limit: pageLimit.default(50),
  cursor: z.guid().optional(),
});

export type RunQuery = z.input<typeof runQuerySchema>;

/** A run that came in after the summaries were refreshed has none yet, and is listed as empty. */
export function storedListing(row: RunRow): RunListing {
  return toListing(row, row.summary ?? summarizeRun([]).summary);
}

export async function newestListings(condition: SQL | undefined, limit: number): Promise<RunListing[]> {
  const order = [runs.created_at, runs.name, runs.id].map(desc);
  const rows = await db()
    .select(RUN_COLUMNS)
    .from(runs)
    .where(condition)
    .orderBy(...order)
    .limit(limit);
  return rows.map(storedListing);
}

/** Newest first. */
export async function listRuns(actor: Actor, query: RunQuery = {}): Promise<Page<RunListing>> {
  const { team, benchmark_id, group_id, status, purpose, skill_version_id, variants, limit, cursor } =
    await parseTeamInput(actor, runQuerySchema, query);
  const scope = and(readableTeams(actor, runs.team), eq(runs.purpose, purpose), team ? eq(runs.team, team) : undefined);
  await refreshRuns(scope);
  const wanted = and(
    scope,
    benchmark_id ? eq(runs.benchmark_id, benchmark_id) : undefined,
    group_id ? eq(runs.group_id, group_id) : undefined,
    status ? eq(runs.status, status) : undefined,
    variants ? undefined : isNull(runs.variant),
    skill_version_id ? hasSkills({ version_id: skill_version_id }) : undefined,
    cursor
      ? sql`(${runs.created_at}, ${runs.name}, ${runs.id}) < (select created_at, name, id from runs where id = ${cursor} and ${scope})`
      : undefined,
  );
  return pageFrom(await newestListings(wanted, limit + 1), limit, ({ id }) => id);
}
