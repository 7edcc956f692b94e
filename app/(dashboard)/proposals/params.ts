import { createLoader, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { PROPOSAL_STATUSES, type ProposalStatus } from '@/core/proposals/proposal';

export const VIEWS = ['open', 'approved', 'rejected', 'discarded', 'failed', 'cancelled', 'all'] as const;

/** Besides the views, a link may name any one status. */
export const proposalParams = {
  status: parseAsStringLiteral(['open', 'all', 'cancelled', ...PROPOSAL_STATUSES]).withDefault('open'),
  cursor: parseAsString,
};

export const loadProposalParams = createLoader(proposalParams);

export function statusesOf(view: 'open' | 'all' | 'cancelled' | ProposalStatus): readonly ProposalStatus[] {
  if (view === 'all') return PROPOSAL_STATUSES;
  if (view === 'cancelled') return ['failed'];
  return view === 'open' ? ['pending', 'preparing', 'stale'] : [view];
}
