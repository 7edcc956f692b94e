'use server';

import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Annotation } from '@/core/captures/annotation';
import {
  addPrompt,
  offerPrompt,
  type PromptChoices,
  type PromptOffer,
  type PromptPreview,
  previewPrompt,
} from '@/services/benchmarks/from-captures/add-to-benchmark';
import { annotateCapture } from '@/services/captures/annotations';

export async function annotate(id: string, note: string): Promise<ActionResult<Annotation>> {
  return attempt(annotateCapture(await requireActor(), id, { note }));
}

export async function offer(id: string): Promise<ActionResult<PromptOffer>> {
  return attempt(offerPrompt(await requireActor(), id));
}

export async function preview(id: string, choices: PromptChoices): Promise<ActionResult<PromptPreview>> {
  return attempt(previewPrompt(await requireActor(), id, choices));
}

export async function add(id: string, choices: PromptChoices, shown: string): Promise<ActionResult<{ path: string }>> {
  return attempt(addPrompt(await requireActor(), id, choices, shown));
}
