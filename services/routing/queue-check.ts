import { benchmarkInWorkspace } from '@/adapters/files/workspace-benchmarks';
import { enqueue } from '@/adapters/queue/enqueue';
import type { JobPayloads } from '@/adapters/queue/jobs';
import type { Actor } from '@/core/access/actor';
import { isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';
import { authorize } from '@/services/access/authorize';
import { getBenchmark } from '@/services/benchmarks/list-benchmarks';
import { checkBenchmark, openBenchmark } from './check-benchmark';
import { saveCheck } from './check-rows';

export async function benchmarkFile(actor: Actor, id: string): Promise<{ file: string; team: string }> {
  const { path, team } = await getBenchmark(actor, id);
  if (path === null) throw new SkillgaugeError('invalid', 'These runs were imported, so there is no file to check.');
  return { file: await benchmarkInWorkspace(path), team };
}

/** Has a worker check a benchmark of the workspace, with the worker's connectors and keys. Returns the benchmark's id. */
export async function queueCheck(
  actor: Actor,
  { path, team = actor.team, confirm = false }: { path: string; team?: string; confirm?: boolean },
): Promise<string> {
  authorize(actor, 'change', team);
  const { benchmark_id } = await openBenchmark(actor, await benchmarkInWorkspace(path), team);
  await saveCheck(benchmark_id, { queued: true, problem: null });
  await enqueue('jeopardy', { benchmark_id, confirm }).catch(async (error: unknown) => {
    await saveCheck(benchmark_id, { queued: false });
    throw error;
  });
  return benchmark_id;
}

export async function workQueuedCheck(
  actor: Actor,
  { benchmark_id, confirm }: JobPayloads['jeopardy'],
  signal: AbortSignal,
): Promise<void> {
  try {
    const { confirmation } = await checkBenchmark(actor, {
      ...(await benchmarkFile(actor, benchmark_id)),
      confirm,
      signal,
    });
    signal.throwIfAborted();
    await saveCheck(benchmark_id, { queued: false, problem: confirmation?.stopped ?? null });
  } catch (error) {
    signal.throwIfAborted();
    await saveCheck(benchmark_id, { queued: false, problem: messageOf(error) });
    if (!isSkillgaugeError(error)) throw error;
  }
}
