import { and, count, desc } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import type { RunListing } from '@/core/runs/run';
import { db } from '@/db/client';
import { type BenchmarkRow, benchmarks } from '@/db/schema/benchmarks';
import { runs } from '@/db/schema/runs';
import { may, readableTeams } from '@/services/authorize';
import { benchmarkId } from '@/services/benchmarks/ensure-benchmark';
import { type OwnedFacts, workspaceBenchmarks } from '@/services/benchmarks/workspace-listing';
import { IN_HISTORY } from '@/services/runs/find-baseline';
import { storedListing } from '@/services/runs/list-runs';
import { RUN_COLUMNS } from '@/services/runs/run-rows';
import { refreshRuns } from '@/services/runs/store-summary';
import { pausedKey, pausedKeys } from '@/services/tasks/paused';

interface Schedule {
  cron: string;
  time_zone: string;
  from_file: boolean;
  /** For each run; null where the file's own cap holds. */
  max_cost_usd: number | null;
  next_run_at: string | null;
  /** It has waited since a restore, and has no next run. */
  paused: boolean;
  /** Why its last run could not start. */
  error: string | null;
}

export interface BenchmarkListing {
  id: string;
  team: string;
  name: string;
  /** Null for a project's imported runs. */
  path: string | null;
  project: string | null;
  /** Null where this workspace has no such file for the team, so that no run can start from here. */
  file: OwnedFacts | null;
  /** The pinned baseline. */
  baseline_id: string | null;
  schedule: Schedule | null;
  runs: number;
  latest: RunListing | null;
}

type Stored = Pick<BenchmarkRow, 'id' | 'team' | 'path' | 'project'> & Partial<BenchmarkRow>;

function scheduleOf(
  { cron, time_zone, cron_from_file = false, schedule_cap_usd = null, next_run_at, schedule_error = null }: Stored,
  paused: boolean,
): Schedule | null {
  if (!cron) return null;
  return {
    cron,
    time_zone: time_zone ?? 'UTC',
    from_file: cron_from_file,
    max_cost_usd: schedule_cap_usd,
    next_run_at: paused ? null : (next_run_at?.toISOString() ?? null),
    paused,
    error: schedule_error,
  };
}

/** Every benchmark with a history that the actor may read, and the workspace's files that have none yet. */
export async function listBenchmarks(actor: Actor): Promise<BenchmarkListing[]> {
  const history = and(readableTeams(actor, runs.team), IN_HISTORY);
  const [files, paused] = await Promise.all([workspaceBenchmarks(), pausedKeys(), refreshRuns(history)]);
  const [stored, counts, newest] = await Promise.all([
    db().select().from(benchmarks).where(readableTeams(actor, benchmarks.team)),
    db().select({ id: runs.benchmark_id, runs: count() }).from(runs).where(history).groupBy(runs.benchmark_id),
    db()
      .selectDistinctOn([runs.benchmark_id], RUN_COLUMNS)
      .from(runs)
      .where(history)
      .orderBy(runs.benchmark_id, desc(runs.created_at), desc(runs.name)),
  ]);
  const runCounts = new Map(counts.map((row) => [row.id, row.runs]));
  const latest = new Map(newest.map((row) => [row.benchmark_id, storedListing(row)]));

  const all = new Map<string, Stored>(stored.map((row) => [row.id, row]));
  for (const [path, { project, owner }] of files) {
    const team = owner ?? actor.team;
    const id = benchmarkId({ team, path, project });
    if (may(actor, 'read', team) && !all.has(id)) all.set(id, { id, team, path, project });
  }
  const listings = [...all.values()].map((row): BenchmarkListing => {
    const { id, team, path, project, baseline_id = null } = row;
    const found = files.get(path ?? '');
    const file = found && (found.owner ?? team) === team ? found : null;
    const name = file?.name ?? file?.project ?? project ?? path ?? 'Imported runs';
    return {
      id,
      team,
      name,
      path,
      project,
      file,
      baseline_id,
      schedule: scheduleOf(row, paused.has(pausedKey('schedule', id))),
      runs: runCounts.get(id) ?? 0,
      latest: latest.get(id) ?? null,
    };
  });
  return listings
    .filter(({ file, runs, schedule }) => file !== null || runs > 0 || schedule !== null)
    .sort(
      (a, b) => (b.latest?.created_at ?? '').localeCompare(a.latest?.created_at ?? '') || a.name.localeCompare(b.name),
    );
}

export async function getBenchmark(actor: Actor, id: string): Promise<BenchmarkListing> {
  const benchmark = (await listBenchmarks(actor)).find((listed) => listed.id === id);
  if (!benchmark) throw new SkillgaugeError('not_found', `There is no benchmark "${id}".`);
  return benchmark;
}
