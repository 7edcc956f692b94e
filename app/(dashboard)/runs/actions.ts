'use server';

import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { ConfirmationProgress, Sides } from '@/core/comparison/comparison';
import { queueConfirmation } from '@/services/comparisons/queue-confirmation';
import { cancelRun } from '@/services/runs/cancel-run';
import { queuePairAgain, queueResume, queueVersionRun, type RunLimits } from '@/services/runs/queue-again';
import { type QueueRunInput, queueCheckedRun } from '@/services/runs/queue-run';

/** Answers with the new run's id. */
export async function startRun(input: QueueRunInput): Promise<ActionResult<string>> {
  return attempt(queueCheckedRun(await requireActor(), input).then((run) => run.id));
}

export async function stopRun(id: string): Promise<ActionResult<string>> {
  return change(cancelRun(await requireActor(), id).then((run) => run.status));
}

export async function resumeRun(id: string, limits: RunLimits): Promise<ActionResult<void>> {
  return change(queueResume(await requireActor(), id, limits));
}

export async function runPairAgain(ids: Sides<string>, limits: RunLimits): Promise<ActionResult<string>> {
  return attempt(queuePairAgain(await requireActor(), ids, limits));
}

export async function runVersion(runId: string, versionId: string): Promise<ActionResult<string>> {
  return change(queueVersionRun(await requireActor(), runId, versionId));
}

export async function confirmFlips(ids: Sides<string>): Promise<ActionResult<ConfirmationProgress>> {
  return change(queueConfirmation(await requireActor(), ids));
}
