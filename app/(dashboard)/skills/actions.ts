'use server';

import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Draft, DraftRequest } from '@/core/drafts/draft';
import type { Estimate } from '@/core/runs/estimate';
import { estimateMeasurement, type MeasureRequest, queueMeasurement } from '@/services/comparisons/skill-gains';
import { cancelDraft } from '@/services/drafts/get-draft';
import { estimateDraft, queueDraft } from '@/services/drafts/start-draft';
import { type Removal, setSkillRemoved } from '@/services/skills/remove-skill';

export async function setRemoved(name: string, team: string, removed: boolean): Promise<ActionResult<Removal>> {
  const wanted = { name: String(name), team: String(team), removed: removed === true };
  return change(setSkillRemoved(await requireActor(), wanted));
}

export async function priceDraft(request: DraftRequest): Promise<ActionResult<Estimate>> {
  return attempt(estimateDraft(await requireActor(), request));
}

export async function draftTests(request: DraftRequest): Promise<ActionResult<Draft>> {
  return change(queueDraft(await requireActor(), request));
}

export async function stopDraft(id: string): Promise<ActionResult<Draft>> {
  return change(cancelDraft(await requireActor(), String(id)));
}

export async function priceMeasurement(request: MeasureRequest): Promise<ActionResult<Estimate>> {
  return attempt(estimateMeasurement(await requireActor(), request));
}

export async function measureGain(request: MeasureRequest): Promise<ActionResult<string>> {
  return change(queueMeasurement(await requireActor(), request));
}
