import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { nextFiring } from '@/core/benchmark/next-firing';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { type BenchmarkRow, benchmarks } from '@/db/schema/benchmarks';
import { authorize } from '@/services/access/authorize';
import { ensureBenchmark } from './ensure-benchmark';
import { getBenchmark } from './list-benchmarks';

export interface ScheduleInput {
  /** Five cron fields. */
  cron: string;
  time_zone?: string;
}

export function scheduleColumns(schedule: ScheduleInput | null, cron_from_file: boolean): Partial<BenchmarkRow> {
  const time_zone = schedule && (schedule.time_zone || 'UTC');
  const next_run_at = schedule && time_zone ? nextFiring(schedule.cron, time_zone, new Date()) : null;
  return { cron: schedule?.cron.trim() ?? null, time_zone, cron_from_file, next_run_at, schedule_error: null };
}

/** Sets when the workers run a benchmark, in place of its file's `schedule`. Null goes back to that, or to none. */
export async function setSchedule(actor: Actor, benchmarkId: string, schedule: ScheduleInput | null): Promise<void> {
  const benchmark = await getBenchmark(actor, benchmarkId);
  authorize(actor, 'change', benchmark.team);
  if (schedule && benchmark.file === null) {
    throw new SkillgaugeError('conflict', 'Only a benchmark whose file is in this workspace can run on a schedule.');
  }
  const columns = scheduleColumns(schedule, false);
  await db()
    .update(benchmarks)
    .set(columns)
    .where(eq(benchmarks.id, await ensureBenchmark(benchmark)));
}
