import type { ReactNode } from 'react';
import { attempt, orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import { proposalHref } from '@/core/links';
import { getProposal } from '@/services/proposals/get-proposal';
import { draftOf } from '@/services/proposals/revise-proposal';
import { Editor } from './editor';

export default async function EditProposalPage({ params }: RouteProps<'id'>): Promise<ReactNode> {
  const actor = await requireActor();
  const { id, skill } = await orNotFound(getProposal(actor, (await params).id));
  const draft = await attempt(draftOf(actor, id));
  return (
    <Page
      title={`Edit the proposal for ${skill}`}
      description="Your text is tested as a new proposal. No file changes until that is approved."
      parent={{ href: proposalHref(id), label: 'Proposal' }}
    >
      {draft.error === undefined ? <Editor id={id} draft={draft.value} /> : <Notice tone="bad">{draft.error}</Notice>}
    </Page>
  );
}
