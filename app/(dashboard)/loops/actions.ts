'use server';

import { redirect } from 'next/navigation';
import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import { loopHref } from '@/core/links';
import type { Estimate } from '@/core/runs/estimate';
import { changeBudget } from '@/services/loops/create-loop';
import { estimateLoop, estimateLoopResume } from '@/services/loops/estimate-loop';
import { cancelLoop, type QueueLoopInput, queueLoop, resumeLoop } from '@/services/loops/queue-loop';

export async function startLoop(input: QueueLoopInput): Promise<ActionResult<never>> {
  const result = await attempt(queueLoop(await requireActor(), input));
  return result.error === undefined ? redirect(loopHref(result.value.id)) : result;
}

export async function cancel(id: string): Promise<ActionResult<unknown>> {
  return change(cancelLoop(await requireActor(), id));
}

export async function resume(id: string, budget?: number): Promise<ActionResult<unknown>> {
  const actor = await requireActor();
  const budgeted = budget === undefined ? Promise.resolve() : changeBudget(actor, id, budget);
  return change(budgeted.then(() => resumeLoop(actor, id)));
}

export async function priceLoop(input: QueueLoopInput): Promise<ActionResult<Estimate>> {
  return attempt(estimateLoop(await requireActor(), input));
}

export async function priceResume(id: string): Promise<ActionResult<Estimate>> {
  return attempt(estimateLoopResume(await requireActor(), id));
}
