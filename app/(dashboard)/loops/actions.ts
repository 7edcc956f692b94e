'use server';

import { redirect } from 'next/navigation';
import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import { loopHref } from '@/core/format/links';
import { cancelLoop, type QueueLoopInput, queueLoop, resumeLoop } from '@/services/loops/queue-loop';

export async function startLoop(input: QueueLoopInput): Promise<ActionResult<never>> {
  const result = await attempt(queueLoop(await requireActor(), input));
  return result.error === undefined ? redirect(loopHref(result.value.id)) : result;
}

export async function cancel(id: string): Promise<ActionResult<unknown>> {
  return change(cancelLoop(await requireActor(), id));
}

export async function resume(id: string): Promise<ActionResult<unknown>> {
  return change(resumeLoop(await requireActor(), id));
}
