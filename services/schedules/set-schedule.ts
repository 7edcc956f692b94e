import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { nextFiring } from '@/core/benchmarks/next-firing';
import { SkillgaugeError } from '@/core/errors';
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { parseInput } from '@/core/parse-input';
import { type Estimate, totalUsd } from '@/core/runs/estimate';
import { db } from '@/db/client';
import { type BenchmarkRow, benchmarks } from '@/db/schema/benchmarks';
import { scheduleActor } from '@/services/access/unowned-benchmarks';
import { authorize } from '@/services/authorize';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import { benchmarkToRun } from '@/services/benchmarks/owned-benchmark';
import { getBenchmark } from '@/services/history/list-benchmarks';
import { estimateRun } from '@/services/runs/estimate-start';
import { limitsSchema } from '@/services/runs/queue-again';
import { pausedKey, unpause } from '@/services/tasks/paused';

export interface ScheduleInput {
  /** Five cron fields. */
  cron: string;
  time_zone?: string;
  /** For each run, in place of the file's cap. */
  max_cost_usd?: number;
}

export function scheduleColumns(schedule: ScheduleInput | null, cron_from_file: boolean): Partial<BenchmarkRow> {
  const time_zone = schedule && (schedule.time_zone || 'UTC');
  const next_run_at = schedule && time_zone ? nextFiring(schedule.cron, time_zone, new Date()) : null;
  const { max_cost_usd: schedule_cap_usd = null } = parseInput(limitsSchema, { max_cost_usd: schedule?.max_cost_usd });
  const cron = schedule?.cron.trim() ?? null;
  return { cron, time_zone, cron_from_file, schedule_cap_usd, next_run_at, schedule_error: null };
}

const MONTH_MS = 30 * 86_400_000;
const FIRINGS_TO_COUNT = 200;

/** Of a schedule that fires more often than is worth counting, the first firings stand for the rest. */
function runsInAMonth({ cron, time_zone }: ScheduleInput): number {
  const now = new Date();
  let firing = now;
  for (let count = 0; count < FIRINGS_TO_COUNT; count++) {
    firing = nextFiring(cron, time_zone || 'UTC', firing);
    if (+firing - +now > MONTH_MS) return count;
  }
  return Math.round((FIRINGS_TO_COUNT * MONTH_MS) / (+firing - +now));
}

/** What one scheduled run costs, and what a month of them does. */
export async function estimateSchedule(actor: Actor, benchmarkId: string, schedule: ScheduleInput): Promise<Estimate> {
  const { path, team, schedule: present } = await getBenchmark(actor, benchmarkId);
  const estimate = await estimateRun(actor, { benchmark: path ?? '', team });
  const [count, usd] = [runsInAMonth(schedule), totalUsd(estimate.parts)];
  const month = `That is for one run. The next 30 days have ${plural(count, 'run')}${usd === null ? '' : `, about ${formatUsd(count * usd)}`}.`;
  return { ...estimate, notes: [month, ...estimate.notes], cap_usd: present?.max_cost_usd ?? estimate.cap_usd };
}

/** Sets when the workers run a benchmark, in place of its file's `schedule`. Null goes back to that, or to none. */
export async function setSchedule(actor: Actor, benchmarkId: string, schedule: ScheduleInput | null): Promise<void> {
  const benchmark = await getBenchmark(actor, benchmarkId);
  authorize(actor, 'change', benchmark.team);
  if (schedule && benchmark.file === null) {
    throw new SkillgaugeError('conflict', 'Only a benchmark whose file is in this workspace can run on a schedule.');
  }
  if (schedule && !benchmark.file?.problem) {
    for (const who of [actor, await scheduleActor(benchmark.team)])
      await benchmarkToRun(who, benchmark.path ?? '', benchmark.team);
  }
  const columns = scheduleColumns(schedule, false);
  await db()
    .update(benchmarks)
    .set(columns)
    .where(eq(benchmarks.id, await ensureBenchmark(benchmark)));
  await unpause(pausedKey('schedule', benchmark.id));
}
