import { z } from 'zod';
import { benchmarkInWorkspace } from '@/adapters/files/workspace-benchmarks';
import type { Actor } from '@/core/access/actor';
import type { Run } from '@/core/benchmark/run';
import { parseInput } from '@/core/parse-input';
import { authorize } from '@/services/access/authorize';
import { discardRuns } from './discard-runs';
import { dispatchRuns } from './dispatch-runs';
import { getRun } from './get-run';
import { planRuns, type RunGroup } from './plan-runs';
import { requireRunRow } from './run-rows';

const label = z.string().trim().min(1).max(200);

/** Nothing here can add a command, a variable or a host: those come from the file alone. */
export const queueRunSchema = z.strictObject({
  benchmark: z.string({ error: 'give the path of a benchmark file in the workspace' }).max(4096),
  team: label.optional(),
  name: label.optional(),
  trials: z.int().min(1).max(1000).optional(),
  concurrency: z.int().min(1).max(1000).optional(),
  max_cost_usd: z.number().positive().max(1e6).optional(),
  /** The id or name of a run to compare with. */
  against: label.optional(),
  confirm: z.boolean().optional(),
});

export type QueueRunInput = z.input<typeof queueRunSchema>;

/** If the queue cannot be reached, the runs are taken back, so that none starts after its caller was told it had failed. */
export async function dispatchGroup({ runs }: RunGroup): Promise<void> {
  await dispatchRuns().catch(async (error: unknown) => {
    await discardRuns(runs);
    throw error;
  });
}

/** Starts a benchmark of the workspace on the workers, for the API, the dashboard and schedules. */
export async function queueRun(actor: Actor, input: QueueRunInput): Promise<Run> {
  const { benchmark, against, ...request } = parseInput(queueRunSchema, input);
  authorize(actor, 'change', request.team);
  const file = await benchmarkInWorkspace(benchmark);
  // A git ref could bring back a connector that has since been removed, so only a run will do.
  const baseline = against === undefined ? undefined : (await requireRunRow(actor, against)).id;
  const group = await planRuns(actor, { ...request, file, against: baseline, for_workers: true });
  await dispatchGroup(group);
  return getRun(actor, group.main.id);
}
