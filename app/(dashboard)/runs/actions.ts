'use server';

import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { ConfirmationProgress } from '@/core/comparisons/comparison';
import type { Estimate } from '@/core/runs/estimate';
import type { Sides } from '@/core/runs/sides';
import { estimateConfirmation, queueConfirmation } from '@/services/comparisons/queue-confirmation';
import { cancelRun } from '@/services/runs/cancel-run';
import { estimatePairAgain, estimateResume, estimateRun, estimateVersionRun } from '@/services/runs/estimate-start';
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

export async function runVersion(runId: string, versionId: string, limits?: RunLimits): Promise<ActionResult<string>> {
  return change(queueVersionRun(await requireActor(), runId, versionId, limits));
}

export async function confirmFlips(ids: Sides<string>, cap?: number): Promise<ActionResult<ConfirmationProgress>> {
  return change(queueConfirmation(await requireActor(), ids, cap));
}

export async function priceRun(input: QueueRunInput): Promise<ActionResult<Estimate>> {
  return attempt(estimateRun(await requireActor(), input));
}

export async function priceResume(id: string): Promise<ActionResult<Estimate>> {
  return attempt(estimateResume(await requireActor(), id));
}

export async function pricePairAgain(ids: Sides<string>, limits: RunLimits): Promise<ActionResult<Estimate>> {
  return attempt(estimatePairAgain(await requireActor(), ids, limits));
}

export async function priceVersionRun(runId: string): Promise<ActionResult<Estimate>> {
  return attempt(estimateVersionRun(await requireActor(), runId));
}

export async function priceConfirmation(ids: Sides<string>): Promise<ActionResult<Estimate>> {
  return attempt(estimateConfirmation(await requireActor(), ids));
}
