import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, inArray, isNull, ne, not, sql } from 'drizzle-orm';
import { lockMs } from '@/adapters/env';
import { benchmarkPath } from '@/adapters/files/workspace-benchmarks';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import { benchmarkId } from '@/services/benchmarks/ensure-benchmark';
import { teamOfBenchmark } from '@/services/benchmarks/owned-benchmark';
import { pausedKey, unpause } from '@/services/tasks/paused';
import { isHeld } from '@/services/tasks/take-task';
import { assertRepeatable } from './create-run';
import type { RunGroup } from './plan-runs';
import { inGroupOf, loadSpec, type RunRow, requireRunRow, selectRuns } from './run-rows';

export interface ResumeOptions {
  /** A new cap for the whole run, what it has spent so far included. */
  max_cost_usd?: number;
  concurrency?: number;
  confirm?: boolean;
  for_workers?: boolean;
}

const POLL_MS = 250;

/** A confirmation or a candidate is resumed only by its comparison or proposal, which limits its tool calls. */
export const RESUMABLE = inArray(runs.purpose, ['benchmark', 'baseline']);

/** The id of a benchmark file's newest run, which is the one that `--resume` means. */
export async function latestRunOf(actor: Actor, file: string, named?: string): Promise<string> {
  const team = await teamOfBenchmark(actor, file, named);
  const path = await benchmarkPath(file);
  const own = eq(runs.benchmark_id, benchmarkId({ team, path, project: null }));
  const rows = await selectRuns(
    and(readableTeams(actor, runs.team), own, eq(runs.origin, 'executed'), RESUMABLE, isNull(runs.variant)),
  );
  const latest = rows.at(-1);
  if (!latest) throw new SkillgaugeError('not_found', `${path} has no run to resume.`);
  return latest.id;
}

/** Right after a crash the dead process's heartbeat is still fresh. A live one renews it, and so outlasts the wait. */
async function waitUntilFree(run: RunRow): Promise<void> {
  const deadline = Date.now() + lockMs() + 1000;
  while ((await selectRuns(and(inGroupOf(run), isHeld(runs)))).length > 0) {
    if (Date.now() > deadline)
      throw new SkillgaugeError('conflict', `The run "${run.name}" is still running in another process.`);
    await sleep(POLL_MS);
  }
}

/** Makes a run and those started beside it `queued` again, unless they are complete. Stored trials are kept. */
export async function reopenRuns(actor: Actor, ref: string, options: ResumeOptions = {}): Promise<RunGroup> {
  const named = await requireRunRow(actor, ref, 'change');
  await assertRepeatable(actor, named.id);
  if (named.purpose === 'candidate' || named.purpose === 'confirmation' || named.purpose === 'draft') {
    throw new SkillgaugeError('invalid', `"${named.name}" is a ${named.purpose} run, which cannot be resumed.`);
  }
  await waitUntilFree(named);
  const { max_cost_usd, concurrency, for_workers = false } = options;
  const group = and(inGroupOf(named), RESUMABLE);
  // The main run holds these for its fresh trials too, which may be all that is left to do.
  const settings = { max_cost_usd, confirm_flips: options.confirm === false ? false : undefined };
  if (Object.values(settings).some((value) => value !== undefined)) await db().update(runs).set(settings).where(group);
  const unfinished = and(ne(runs.status, 'complete'), not(isHeld(runs)));
  for (const row of await selectRuns(and(group, unfinished))) {
    const spec = await loadSpec(row);
    await db()
      .update(runs)
      .set({
        status: 'queued',
        stop_reason: null,
        stop_message: null,
        finished_at: null,
        cancel_requested: false,
        trial_order: null,
        workers: {},
        executor: null,
        heartbeat_at: for_workers ? null : sql`now()`,
        for_workers,
        spec: concurrency ? { ...spec, benchmark: { ...spec.benchmark, concurrency } } : undefined,
      })
      .where(and(eq(runs.id, row.id), unfinished));
  }
  const rows = await selectRuns(group);
  await unpause(...rows.map(({ id }) => pausedKey('run', id)));
  return { main: rows.find(({ variant }) => variant === null) ?? named, runs: rows };
}
