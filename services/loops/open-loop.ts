import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, ne } from 'drizzle-orm';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import type { Actor } from '@/core/access/actor';
import { changedFiles } from '@/core/skills/changed-files';
import { db } from '@/db/client';
import { type LoopRow, loops } from '@/db/schema/loops';
import { benchmarkIdOfFile } from '@/services/benchmarks/ensure-benchmark';
import { teamOfBenchmark } from '@/services/benchmarks/owned-benchmark';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { getSkillVersion } from '@/services/skills/get-version';
import { createLoop, type LoopOptions, loopSettings } from './create-loop';
import { requireLoopRow, selectLoops } from './loop-rows';

const POLL_MS = 250;

/** Right after a crash the dead process's heartbeat is still fresh. A live one renews it. */
async function wasInterrupted(actor: Actor, { id, heartbeat_at }: LoopRow): Promise<boolean> {
  for (; ; await sleep(POLL_MS)) {
    const now = await requireLoopRow(actor, id, 'change');
    if (now.status !== 'running') return now.status === 'interrupted' || now.status === 'failed';
    if (now.heartbeat_at?.getTime() !== heartbeat_at?.getTime()) return false;
  }
}

async function findUnfinished(actor: Actor, file: string, { team, skill }: LoopOptions): Promise<LoopRow | null> {
  const { text, skills } = await readBenchmarkFile(file);
  const benchmark = await benchmarkIdOfFile(await teamOfBenchmark(actor, file, team), file);
  const unfinished = and(eq(loops.benchmark_id, benchmark), ne(loops.state, 'finished'), eq(loops.for_workers, false));
  const [loop] = await selectLoops(actor, unfinished, 1);
  if (!loop || (skill !== undefined && skill !== loop.skill)) return null;
  const spec = await loadSpec(await requireRunRow(actor, loop.run_id));
  const pinned = await Promise.all(spec.skill_version_ids.map((id) => getSkillVersion(actor, id)));
  const isSame =
    spec.text === text &&
    pinned.every((version, index) => skills[index] && changedFiles(version, skills[index].snapshot).length === 0);
  return isSame && (await wasInterrupted(actor, loop)) ? loop : null;
}

/**
 * The loop for this process to execute: one that was broken off on the very same benchmark and skills, with the limits
 * that are given now, or else a new one.
 */
export async function openLoop(
  actor: Actor,
  file: string,
  { fresh, ...options }: LoopOptions & { fresh?: boolean },
): Promise<{ id: string; resumed: boolean }> {
  const unfinished = fresh ? null : await findUnfinished(actor, file, options);
  if (!unfinished) return { id: (await createLoop(actor, file, options, false)).id, resumed: false };
  const { id, target, max_rounds, max_cost_usd, max_tokens } = unfinished;
  const limits = loopSettings({
    target: options.target ?? target,
    max_rounds: options.max_rounds ?? max_rounds,
    max_cost_usd: options.max_cost_usd ?? max_cost_usd,
    max_tokens: options.max_tokens ?? (options.max_cost_usd === undefined ? max_tokens : undefined),
  });
  await db()
    .update(loops)
    .set({ ...limits, candidates: unfinished.candidates })
    .where(eq(loops.id, id));
  return { id, resumed: true };
}
