'use server';

import { refresh } from 'next/cache';
import { redirect } from 'next/navigation';
import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Actor } from '@/core/access/actor';
import { proposalHref } from '@/core/links';
import type { Proposal } from '@/core/proposals/proposal';
import type { Estimate } from '@/core/runs/estimate';
import { approveProposal, cancelProposal, rejectProposal } from '@/services/proposals/decide-proposal';
import { estimateAgain } from '@/services/proposals/estimate-proposal';
import { type AnyFixRequest, estimateFix, proposeFix } from '@/services/proposals/from-captures/fix-source';
import {
  type DescriptionRequest,
  type DescriptionTarget,
  estimateDescription,
  proposeDescription,
} from '@/services/proposals/propose-description';
import { dispatchProposal } from '@/services/proposals/queue-proposal';
import { askAgain, type EditedTexts, editProposal, retestProposal } from '@/services/proposals/revise-proposal';
import { type RestoredVersion, restoreVersion } from '@/services/skills/restore-version';

/** Hands a new proposal to the workers, and goes to its page. */
async function startAndShow(create: (actor: Actor) => Promise<{ id: string }>): Promise<ActionResult<never>> {
  const actor = await requireActor();
  const result = await attempt(create(actor).then(({ id }) => dispatchProposal(actor, id)));
  return result.error === undefined ? redirect(proposalHref(result.value.id)) : result;
}

export async function suggestFix(request: AnyFixRequest): Promise<ActionResult<never>> {
  return startAndShow((actor) => proposeFix(actor, request));
}

export async function priceFix(request: AnyFixRequest): Promise<ActionResult<Estimate>> {
  return attempt(estimateFix(await requireActor(), request));
}

export async function proposeWording(request: DescriptionRequest): Promise<ActionResult<never>> {
  return startAndShow((actor) => proposeDescription(actor, request));
}

export async function priceWording(target: DescriptionTarget): Promise<ActionResult<Estimate>> {
  return attempt(estimateDescription(await requireActor(), target));
}

export async function retest(id: string, max_cost_usd?: number): Promise<ActionResult<never>> {
  return startAndShow((actor) => retestProposal(actor, id, { max_cost_usd }));
}

export async function askAnew(id: string, max_cost_usd?: number): Promise<ActionResult<never>> {
  return startAndShow((actor) => askAgain(actor, id, { max_cost_usd }));
}

export async function testEdited(id: string, edited: EditedTexts, max_cost_usd?: number): Promise<ActionResult<never>> {
  return startAndShow((actor) => editProposal(actor, id, edited, { max_cost_usd }));
}

export async function priceAgain(id: string, ask: boolean): Promise<ActionResult<Estimate>> {
  return attempt(estimateAgain(await requireActor(), id, ask));
}

export async function approve(id: string, branch?: string): Promise<ActionResult<Proposal>> {
  const result = await attempt(approveProposal(await requireActor(), id, { branch }));
  // Also after a refusal, which may have found the proposal stale.
  refresh();
  return result;
}

export async function reject(id: string, reason: string): Promise<ActionResult<Proposal>> {
  return change(rejectProposal(await requireActor(), id, reason));
}

export async function cancel(id: string): Promise<ActionResult<Proposal>> {
  return change(cancelProposal(await requireActor(), id));
}

export async function restore(name: string, team: string, version: number): Promise<ActionResult<RestoredVersion>> {
  return change(restoreVersion(await requireActor(), { name, team, version }));
}
