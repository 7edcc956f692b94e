import type { ReactNode } from 'react';
import { ProposalTable } from '@/app/(dashboard)/proposals/proposal-table';
import { Card } from '@/components/ui/card';
import type { Actor } from '@/core/access/actor';
import { formatCount } from '@/core/format/number';
import { withoutPrompts } from '@/core/proposals/proposal';
import { countProposals, listProposals } from '@/services/proposals/list-proposals';
import { Tile } from './tile';

export async function ProposalsTile({ actor }: { actor: Actor }): Promise<ReactNode> {
  const { pending = 0, preparing = 0 } = await countProposals(actor);
  const hint = pending > 0 ? 'Waiting for a decision' : 'Nothing is waiting';
  return (
    <Tile
      label="Fixes to review"
      href="/proposals"
      urgency={pending > 0 && 'warn'}
      hint={preparing > 0 ? `${formatCount(preparing)} being tested` : hint}
    >
      {formatCount(pending)}
    </Tile>
  );
}

export async function WaitingProposals({ actor }: { actor: Actor }): Promise<ReactNode> {
  const { items } = await listProposals(actor, { status: 'pending', limit: 4 });
  if (items.length === 0) return null;
  return (
    <Card title="Fixes waiting for review" more={{ href: '/proposals', label: 'All proposals' }} flush>
      <ProposalTable proposals={items.map(withoutPrompts)} />
    </Card>
  );
}
