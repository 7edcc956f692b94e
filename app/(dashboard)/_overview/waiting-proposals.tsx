import type { ReactNode } from 'react';
import { ProposalTable } from '@/app/(dashboard)/proposals/proposal-table';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Actor } from '@/core/access/actor';
import { listProposals } from '@/services/proposals/list-proposals';

export async function WaitingProposals({ actor }: { actor: Actor }): Promise<ReactNode> {
  const { items } = await listProposals(actor, { status: 'pending', limit: 5 });
  if (items.length === 0) return null;
  const all = (
    <ButtonLink size="sm" href="/proposals">
      All proposals
    </ButtonLink>
  );
  return (
    <Card title="Fixes waiting for review" actions={all} flush>
      <ProposalTable proposals={items} />
    </Card>
  );
}
