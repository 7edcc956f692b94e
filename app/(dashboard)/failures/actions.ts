'use server';

import { redirect } from 'next/navigation';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import { proposalHref } from '@/core/format/links';
import { dispatchProposal } from '@/services/proposals/queue-proposal';
import { type FixRequest, proposeFromCaptures } from '@/services/traffic/propose-from-captures';

export async function fixGroup(group: string, request: FixRequest): Promise<ActionResult<never>> {
  const actor = await requireActor();
  const result = await attempt(
    proposeFromCaptures(actor, group, request).then(({ id }) => dispatchProposal(actor, id)),
  );
  return result.error === undefined ? redirect(proposalHref(result.value.id)) : result;
}
