import { z } from 'zod';
import { hasOwnWorker } from '@/adapters/env';
import type { Actor } from '@/core/access/actor';
import { label, spendingCap } from '@/core/input-fields';
import { parseInput } from '@/core/parse-input';
import type { Run } from '@/core/runs/run';
import { benchmarkToRun } from '@/services/benchmarks/owned-benchmark';
import { countWorkers } from '@/services/tasks/workers';
import { getRun } from './get-run';
import { planRuns } from './plan-runs';
import { dispatchGroup } from './ready-runs';
import { assertOneTeam, requireRunRow } from './run-rows';

/** Nothing here can add a command, a variable or a host: those come from the file alone. */
export const queueRunSchema = z.strictObject({
  benchmark: z
    .string({ error: 'give the path of a benchmark file in the workspace' })
    .max(4096)
    .describe('A path inside the workspace'),
  team: label.optional(),
  name: label.optional(),
  trials: z.int().min(1).max(1000).optional(),
  concurrency: z.int().min(1).max(1000).optional(),
  max_cost_usd: spendingCap.optional(),
  against: label.optional().describe('The id or name of a run to compare with'),
  confirm: z.boolean().optional().describe('False runs no fresh trials of newly failing prompts'),
});

export type QueueRunInput = z.input<typeof queueRunSchema>;

/** For someone who waits for the answer. Where this process holds the only worker, it knows what that worker lacks. */
export async function queueCheckedRun(actor: Actor, input: QueueRunInput): Promise<Run> {
  return queueRun(actor, input, { check_sandbox: hasOwnWorker() && (await countWorkers()) === 1 });
}

/** Starts a benchmark of the workspace on the workers, for the API, the dashboard and schedules. */
export async function queueRun(actor: Actor, input: QueueRunInput, { check_sandbox = false } = {}): Promise<Run> {
  const { benchmark, against, ...request } = parseInput(queueRunSchema, input);
  const { file, team } = await benchmarkToRun(actor, benchmark, request.team);
  // A git ref could bring back a connector that has since been removed, so only a run will do.
  const baseline = against === undefined ? undefined : await requireRunRow({ ...actor, team }, against);
  if (baseline) assertOneTeam(baseline, { team });
  const group = await planRuns(actor, {
    ...request,
    file,
    team,
    against: baseline?.id,
    for_workers: true,
    check_sandbox,
  });
  await dispatchGroup(group);
  return getRun(actor, group.main.id);
}
