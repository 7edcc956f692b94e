'use server';

import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Estimate } from '@/core/runs/estimate';
import { acceptRun, pinBaseline, unpinBaseline } from '@/services/history/pin-baseline';
import { estimateSchedule, type ScheduleInput, setSchedule } from '@/services/schedules/set-schedule';

export async function pinRun(runId: string): Promise<ActionResult<void>> {
  return change(pinBaseline(await requireActor(), runId));
}

export async function acceptLevel(runId: string): Promise<ActionResult<void>> {
  return change(acceptRun(await requireActor(), runId));
}

export async function unpinRun(benchmarkId: string): Promise<ActionResult<void>> {
  return change(unpinBaseline(await requireActor(), benchmarkId));
}

export async function saveSchedule(benchmarkId: string, schedule: ScheduleInput | null): Promise<ActionResult<void>> {
  return change(setSchedule(await requireActor(), benchmarkId, schedule));
}

export async function priceSchedule(benchmarkId: string, schedule: ScheduleInput): Promise<ActionResult<Estimate>> {
  return attempt(estimateSchedule(await requireActor(), benchmarkId, schedule));
}
