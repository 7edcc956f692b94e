import { and, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isDatabaseDown } from '@/core/database-errors';
import { isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { db } from '@/db/client';
import { routingChecks } from '@/db/schema/routing-checks';
import { benchmarkToRun, visibleBenchmark } from '@/services/benchmarks/owned-benchmark';
import { getBenchmark } from '@/services/history/list-benchmarks';
import { limitsSchema } from '@/services/runs/queue-again';
import { isPaused, notPaused, pausedKey, unpause } from '@/services/tasks/paused';
import { enqueue } from '@/services/tasks/queue/enqueue';
import type { JobPayloads } from '@/services/tasks/queue/jobs';
import { checkBenchmark, openBenchmark } from './check-benchmark';
import { findCheck, saveCheck } from './check-rows';

export async function benchmarkFile(actor: Actor, id: string): Promise<{ file: string; team: string }> {
  const { path, team } = await getBenchmark(actor, id);
  if (path === null) throw new SkillgaugeError('invalid', 'These runs were imported, so there is no file to check.');
  return { file: await visibleBenchmark(actor, path), team };
}

/** Has a worker check a benchmark of the workspace, with the worker's connectors and keys. Returns the benchmark's id. */
export async function queueCheck(
  actor: Actor,
  {
    path,
    team: named,
    confirm = false,
    ...limits
  }: { path: string; team?: string; confirm?: boolean; max_cost_usd?: number },
): Promise<string> {
  const { file, team } = await benchmarkToRun(actor, path, named);
  const { max_cost_usd = null } = parseInput(limitsSchema, { max_cost_usd: limits.max_cost_usd });
  const { benchmark_id } = await openBenchmark(actor, file, team);
  await saveCheck(benchmark_id, { queued: true, queued_confirm: confirm, max_cost_usd, problem: null });
  await unpause(pausedKey('check', benchmark_id));
  await enqueue('jeopardy', { benchmark_id, confirm });
  return benchmark_id;
}

export function queuedChecks(): Promise<JobPayloads['jeopardy'][]> {
  const { benchmark_id, queued_confirm: confirm, queued } = routingChecks;
  return db()
    .select({ benchmark_id, confirm })
    .from(routingChecks)
    .where(and(eq(queued, true), notPaused('check', benchmark_id)));
}

export async function workQueuedCheck(
  actor: Actor,
  { benchmark_id, confirm }: JobPayloads['jeopardy'],
  signal: AbortSignal,
): Promise<void> {
  if (await isPaused('check', benchmark_id)) return;
  const check = await findCheck(benchmark_id);
  if (!check?.queued) return;
  try {
    const { confirmation } = await checkBenchmark(actor, {
      ...(await benchmarkFile(actor, benchmark_id)),
      confirm,
      max_cost_usd: check.max_cost_usd ?? undefined,
      signal,
      resumable: true,
    });
    signal.throwIfAborted();
    await saveCheck(benchmark_id, { queued: false, progress: null, problem: confirmation?.stopped ?? null });
  } catch (error) {
    if (signal.aborted || isDatabaseDown(error)) throw error;
    await saveCheck(benchmark_id, { queued: false, progress: null, problem: messageOf(error) });
    if (!isSkillgaugeError(error)) throw error;
  }
}
